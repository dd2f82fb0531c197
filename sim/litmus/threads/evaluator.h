/* Runs a thread's instructions on the semantics of sim/exec. The caller holds the lock. */
#pragma once

#include "sim/litmus/threads/automaton.h"

/* Runs the wave from the node to its next event. */
struct thread_event evaluator_run(struct automaton *automaton, uint32_t node);
