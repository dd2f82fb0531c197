#include "sim/litmus/threads/host_calls.h"

#include "sim/litmus/threads/pieces.h"

static uint64_t read_field(struct automaton *automaton, uint64_t place, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, store_at(&automaton->private_memory, place - place % size, false), size);
    return value;
}

#define READ_FIELD(type, base, field) \
    read_field(automaton, (base) + offsetof(type, field), sizeof((type *)NULL)->field)

bool host_call_answer(struct automaton *automaton, struct thread_event *event)
{
    uint64_t ready = READ_FIELD(struct call_mailbox, MAILBOX_ADDRESS, ready_stack);
    if (!ready)
        return true;
    uint64_t index = ready & READ_FIELD(struct call_mailbox, MAILBOX_ADDRESS, index_mask);
    uint64_t packet =
        READ_FIELD(struct call_mailbox, MAILBOX_ADDRESS, packets) + index * sizeof(struct call_packet);
    if (!place_is_in_mailbox(packet) || READ_FIELD(struct call_packet, packet, service) != SERVICE_PRINTF)
        return event_stop(automaton, event, EVENT_UNDECIDED,
                          "calls the host for something other than printf, such as malloc");
    *store_at(&automaton->private_memory, packet + offsetof(struct call_packet, control), true) &=
        ~CONTROL_AWAITS_HOST;
    memset(store_at(&automaton->private_memory, READY_STACK, true), 0, sizeof ready);
    return true;
}
