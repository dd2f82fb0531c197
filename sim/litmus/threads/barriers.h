/* Makes events of barrier instructions. The caller holds the lock. */
#pragma once

#include "sim/litmus/threads/automaton.h"

bool opcode_uses_barrier(const struct opcode *opcode);
/* Whether it uses one other than the workgroup's. */
bool uses_other_barrier(const struct instruction *instruction);

void barrier_describe(struct automaton *automaton, const struct operation *operation,
                      struct thread_event *event);
