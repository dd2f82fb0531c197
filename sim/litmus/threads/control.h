/* Builds a thread's automaton, and answers questions about its nodes. Any number of threads may ask at once.
 */
#pragma once

#include "sim/litmus/threads/automaton.h"

/* For the test's thread, and any others with the same code. `observed` holds uint16_t registers. */
struct automaton *automaton_new(struct surroundings *surroundings, unsigned thread, const GArray *observed);
void automaton_free(struct automaton *automaton);
/* Drops every node, since a kernel's memory has been laid out anew. */
void automaton_reset(struct automaton *automaton);
void automaton_share(struct automaton *automaton, bool is_shared);
size_t automaton_bytes(const struct automaton *automaton);

/* The node at which one of its threads starts. */
uint32_t automaton_start(struct automaton *automaton, unsigned thread);

struct thread_event *automaton_find_event(struct automaton *automaton, uint32_t node);

/* Like a reply, it lives until the automaton is reset. */
static inline struct thread_event *automaton_event(struct automaton *automaton, uint32_t node)
{
    struct thread_event *event = __atomic_load_n(&node_note(automaton, node)->event, __ATOMIC_ACQUIRE);
    return event ? event : automaton_find_event(automaton, node);
}

/* When a read that returns has found `values`, one for each piece. */
struct reply *automaton_reply(struct automaton *automaton, uint32_t node, const struct transfer *transfer,
                              const uint64_t *values);

/* The write of a copy whose read has found `values`. */
struct request automaton_copy_on(struct automaton *automaton, const struct request *read,
                                 const uint64_t *values);

static inline uint32_t reply_node(const struct reply *reply)
{
    return __atomic_load_n(&reply->to, __ATOMIC_RELAXED) - 1;
}

/* Whether the reply only brings the thread round a loop, to wait for the same read again just as it does now.
 */
enum trip automaton_trip(struct automaton *automaton, struct reply *reply);

/* Whether the event does something that another thread could be waiting for, other than by the statement. */
bool event_makes_progress(const struct thread_event *event, uint32_t statement);

uint64_t automaton_value(struct automaton *automaton, uint32_t node, struct register_range range);
/* What the thread has written to its private memory. */
uint32_t automaton_store(const struct automaton *automaton, uint32_t node);
