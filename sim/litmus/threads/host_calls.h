/* A kernel's calls to the host. Each wave has a mailbox to itself, in its private memory, and what it prints
 * is dropped. So a printf costs no states. */
#pragma once

#include "sim/litmus/threads/automaton.h"
#include "sim/run/launch/service_areas.h"

static inline bool place_is_in_mailbox(uint64_t place)
{
    return place - MAILBOX_ADDRESS < REGION_REACH;
}

/* Answers any call that the wave has made. False, with the reason in the event, if it cannot. */
bool host_call_answer(struct automaton *automaton, struct thread_event *event);
