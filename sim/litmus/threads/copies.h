/* Makes events of gfx1250's copies, and of arrivals at its barrier cells. The caller holds the lock.
 *
 * A copy has a request for each part that it reads, which makes another for the write once it has its values.
 */
#pragma once

#include "sim/litmus/threads/automaton.h"

void copy_describe(struct automaton *automaton, const struct instruction *instruction,
                   struct thread_event *event);
