/* Runs a thread's instructions on the semantics of sim/exec. The caller holds the lock. */
#pragma once

#include "sim/litmus/threads/automaton.h"

/* Runs the wave from the node to its next event. */
struct thread_event evaluator_run(struct automaton *automaton, uint32_t node);

typedef void (*instruction_visitor)(void *context, uint32_t statement, const struct operation *operation,
                                    struct wave *wave);
/* Runs the known event of a kernel's node again, and shows each instruction before it executes. */
void evaluator_replay(struct automaton *automaton, uint32_t node, instruction_visitor visit, void *context);
