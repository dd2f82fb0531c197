#include "sim/litmus/explain/history.h"

#include "sim/exec/access.h"
#include "sim/litmus/threads/evaluator.h"
#include "sim/run/races/intent/spelling.h"
#include "traces/user_source.h"

enum { MOST_EVENTS_IN_TRIP = 256 };

/* A word that lanes have read. Interned, so it has no padding. Its note holds those lanes. */
struct tried_word {
    uint64_t place;
    uint64_t statement; /* NO_STATEMENT for any exchange, since a compiler may peel a loop's first. */
};

struct wave_history {
    struct automaton *automaton;
    const struct witness *witness;
    unsigned thread;
    uint32_t call;             /* Its latest from the user's own code. */
    struct intern_table tried; /* Since it last wrote or came to a barrier. */
    struct endless_poll poll;  /* Its latest read. */
};

static void *caller_key(unsigned thread, uint32_t statement)
{
    return GSIZE_TO_POINTER((size_t)statement * LITMUS_MAX_THREADS + thread);
}

static uint64_t *lanes_that_tried(struct wave_history *history, uint64_t place, uint32_t statement)
{
    struct tried_word word = {place, statement};
    return intern_note(&history->tried, intern(&history->tried, &word, sizeof word));
}

static void note_read(struct wave_history *history, uint32_t statement, const struct access *access,
                      enum space space)
{
    bool exchanges = opcode_exchanges(history->automaton->program->statements[statement].instruction->opcode);
    history->poll = (struct endless_poll){statement};
    FOR_EACH_LANE(lane, access->parts[0].lanes[space]) {
        uint64_t place = place_of(space, access->parts[0].address[lane]);
        uint64_t *tried = lanes_that_tried(history, place, exchanges ? NO_STATEMENT : statement);
        *tried |= UINT64_C(1) << lane;
        history->poll.place = place;
        history->poll.lanes_through |=
            (*tried | *lanes_that_tried(history, place, NO_STATEMENT)) & ~access->lanes;
    }
}

static void note_instruction(void *context, uint32_t statement, const struct operation *operation,
                             struct wave *wave)
{
    struct wave_history *history = context;
    enum action action = operation->instruction->opcode->action;
    if (history->call != NO_STATEMENT)
        g_hash_table_insert(history->witness->callers, caller_key(history->thread, statement),
                            GUINT_TO_POINTER(history->call));
    if (action_is_call(action) && statement_is_users_own(history->automaton->program, statement))
        history->call = statement;
    if (action == ACTION_BARRIER_SIGNAL)
        intern_clear(&history->tried);
    if (!witness_hangs(history->witness) || !operation->accesses_memory)
        return;
    struct access access;
    access_describe(operation, wave, &access);
    enum space space = access.parts[0].lanes[SPACE_LDS] ? SPACE_LDS : SPACE_GLOBAL;
    if (access.parts[0].lanes[space] && operation->access.returns)
        note_read(history, statement, &access, space);
    else if (access.parts[0].lanes[space])
        intern_clear(&history->tried);
}

uint32_t witness_cited(const struct witness *witness, unsigned thread, uint32_t statement)
{
    const struct program *program = witness->exploration->test->threads[thread].program;
    void *call;
    bool is_called =
        witness->callers &&
        g_hash_table_lookup_extended(witness->callers, caller_key(thread, statement), NULL, &call) &&
        !program_function_at(program, statement)->is_kernel && !statement_is_users_own(program, statement);
    return is_called ? GPOINTER_TO_UINT(call) : statement;
}

/* The state comes back again and again, so a wave that has no read in flight is on its way to its next. */
static struct endless_poll find_poll(struct wave_history *history)
{
    const struct thread_state *state = model_thread(history->witness->exploration->model, history->thread);
    for (unsigned i = 0; i < state->count; i++)
        if (state->requests[i].statement == history->poll.statement && !state->requests[i].is_data)
            return history->poll;
    history->poll = (struct endless_poll){NO_STATEMENT};
    uint32_t node = state->node;
    for (unsigned i = 0; i < MOST_EVENTS_IN_TRIP && history->poll.statement == NO_STATEMENT; i++) {
        const struct thread_event *event = automaton_event(history->automaton, node);
        if (event->kind > EVENT_WAIT && event->kind != EVENT_PAUSE)
            break;
        evaluator_replay(history->automaton, node, note_instruction, history);
        node = event->next;
    }
    return history->poll;
}

void witness_follow_waves(struct witness *witness)
{
    const struct model *model = witness->exploration->model;
    struct wave_history histories[LITMUS_MAX_THREADS];
    for (unsigned t = 0; t < model->test->thread_count; t++)
        histories[t] = (struct wave_history){
            model->automata[t], witness, t, NO_STATEMENT, {.note_size = sizeof(uint64_t)}, {NO_STATEMENT}};
    witness->callers = g_hash_table_new(NULL, NULL);
    unsigned done = 0;
    for (unsigned i = 0; i <= witness->steps->len; i++) {
        for (; done < witness_happenings_before(witness, i); done++) {
            const struct happening *happening = witness_happening(witness, done);
            if (happening->event)
                evaluator_replay(model->automata[happening->thread], happening->node, note_instruction,
                                 &histories[happening->thread]);
        }
        struct witness_step *step =
            i < witness->steps->len ? &g_array_index(witness->steps, struct witness_step, i) : NULL;
        if (step)
            step->cited = witness_cited(witness, step->move.thread, step->request.statement);
    }
    for (unsigned t = 0; t < model->test->thread_count; t++) {
        if (witness_hangs(witness))
            witness->polls[t] = find_poll(&histories[t]);
        intern_clear(&histories[t].tried);
    }
}
