#include "sim/litmus/threads/barriers.h"

#include "sim/exec/barrier.h"
#include "sim/litmus/threads/pieces.h"

bool opcode_uses_barrier(const struct opcode *opcode)
{
    return opcode->action == ACTION_BARRIER_SIGNAL || opcode->action == ACTION_BARRIER_WAIT ||
           opcode->stem == STEM_BARRIER_INIT || opcode->stem == STEM_BARRIER_JOIN ||
           opcode->stem == STEM_BARRIER_LEAVE;
}

bool uses_other_barrier(const struct instruction *instruction)
{
    return opcode_uses_barrier(instruction->opcode) &&
           (instruction->opcode->stem == STEM_BARRIER_LEAVE ||
            barrier_operand_of(instruction, &(struct wave){0}).number != WORKGROUP_BARRIER_ID);
}

/* s_barrier_leave and a wait for a named barrier go by the one that the wave has joined. */
void barrier_describe(struct automaton *automaton, const struct operation *operation,
                      struct thread_event *event)
{
    const struct surroundings *surroundings = automaton->surroundings;
    const struct instruction *instruction = operation->instruction;
    enum action action = instruction->opcode->action;
    bool is_other = uses_other_barrier(instruction);
    if (automaton->is_host) {
        event_stop(automaton, event, EVENT_UNDECIDED, "is a host thread, and has no barrier");
    } else if (is_other && !surroundings->test->holds_stores) {
        event_stop(automaton, event, EVENT_UNDECIDED,
                   "uses a barrier other than -1, which is its workgroup's");
    } else if (!is_other && action == ACTION_BARRIER_WAIT) {
        event->kind = EVENT_BARRIER_WAIT;
    } else if (!is_other && action == ACTION_BARRIER_SIGNAL && !surroundings->orders_signals) {
        event->kind = EVENT_SIGNAL;
    } else {
        struct barrier_operand named = instruction->opcode->stem == STEM_BARRIER_LEAVE
                                           ? (struct barrier_operand){0}
                                           : barrier_operand_of(instruction, &automaton->wave);
        struct piece piece = {.value = named.number, named.members};
        struct request request = {
            .transfer = transfer_intern(
                automaton, &(struct transfer){operation, .statement = event->statement}, &piece, 1),
            event->statement,
            PATH_BARRIER,
            REQUEST_BARRIER,
            .counter = UNCOUNTED};
        event->kind = EVENT_BARRIER_REQUEST;
        event->requests = arena_copy(&automaton->events, &request, sizeof request);
        event->request_count = 1;
    }
}
