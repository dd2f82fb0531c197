/* A shortcut for waves that spin on a word of global memory. One that has long done nothing else sleeps until
 * the word has a value that would make it do something new, so that thousands of waiting waves cost nothing.
 * The trips that it skips change nothing, and the hardware may hold a wave back for as long, so the execution
 * is still a possible one. */
#pragma once

#include "sim/run/liveness/loops.h"

/* No wave sleeps while the watch is on, since it must see each go round. */
struct spins *observe_spins(struct gpu *gpu, const struct loop_watch *watch);
/* Call it every so often, and whenever the machine has nothing to do. */
void spins_review(struct spins *spins);
