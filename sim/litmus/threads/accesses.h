/* Parts an access among the places that it goes to. The caller holds the lock. */
#pragma once

#include "sim/litmus/threads/automaton.h"

/* Issues the statement's access on the automaton's wave. It performs the part that is private, and gives the
 * event a request for each other part. If it cannot, it returns false with the reason in the event. */
bool access_issue(struct automaton *automaton, uint32_t statement, struct thread_event *event);
/* The same for arrivals at barrier cells. */
bool arrival_issue(struct automaton *automaton, const struct access *access, bool returns,
                   struct thread_event *event);
/* Writes what a part has read, a value for each piece, to the wave's registers. A barrier's is for SCC. */
void access_deliver(struct automaton *automaton, const struct transfer *transfer, const uint64_t *values);
