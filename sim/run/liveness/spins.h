/* Waves that spin on a word of global memory. Once every trip has long been the same, the wave sleeps until
 * the word is written, so that thousands of waiting waves cost nothing. The trips that it skips change
 * nothing. */
#pragma once

#include "sim/run/liveness/loops.h"

/* No wave sleeps while the watch is on, since it must see each go round. */
struct spins *observe_spins(struct gpu *gpu, const struct loop_watch *watch);
void spins_wake_all(struct spins *spins);
