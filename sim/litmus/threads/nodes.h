/* Moves a thread's state between its automaton's wave and its nodes. The caller holds the lock. */
#pragma once

#include "sim/litmus/threads/automaton.h"

/* The words of a node. In a kernel, a vector register's word is the number of its lanes among the `vectors`.
 * A litmus thread has only its first lane. */
enum { NODE_STATEMENT, NODE_MODE, NODE_CLUSTER, NODE_UNWAITED, NODE_MEMORY, NODE_REGISTERS };

static inline uint32_t *automaton_register(struct automaton *automaton, unsigned reg)
{
    return wave_words(&automaton->wave, reg);
}

/* The node for the wave as it is, at `statement`. A new one is noted as having come from `parent`, by
 * `reply`. */
uint32_t node_save(struct automaton *automaton, uint32_t statement, uint32_t parent,
                   const struct reply *reply);
/* Puts a node in the wave, which may then be changed, and returns its statement. */
uint32_t node_load(struct automaton *automaton, uint32_t node);
