#include "sim/litmus/model/kernel/roles.h"

enum { LAPS_WANTED = 12, MAX_EVENTS_IN_LAP = 200, MOST_ISSUES_TRIED = 4 };

enum lap_ending {
    ENDING_LEAVES,   /* It goes on to other work. */
    ENDING_RETRIES,  /* It reads the same bytes lap after lap. */
    ENDING_IS_STUCK, /* And nothing else changes either. */
};

/* The wave is run ahead by itself, with made-up values for what it reads. */
struct trial_run {
    struct automaton *automaton;
    const struct byte_set *polled;
    uint32_t value, others; /* What it finds there, and elsewhere. */
    bool is_small;          /* The upper half of a value of 8 bytes is zero. */
    uint32_t node;
    bool is_expected; /* A compare-and-swap has expected `value`. */
};

static bool is_upper_half(const struct transfer *transfer, unsigned piece)
{
    return piece % 2 && transfer->pieces[piece].place == transfer->pieces[piece - 1].place + WORD_BYTES &&
           transfer->pieces[piece].place % sizeof(uint64_t);
}

/* Returns whether the event reads the polled bytes. Sets the node to NO_NODE if no polling loop would have
 * it. */
static bool take_requests(struct trial_run *run, const struct thread_event *event)
{
    bool polls = false;
    run->node = event->next;
    for (const struct request *request = event->requests; request < event->requests + event->request_count;
         request++) {
        const struct transfer *transfer = request->transfer;
        bool is_polled = transfer && byte_sets_meet(transfer->bytes, run->polled).mask;
        if (is_polled && request->kind == REQUEST_STORE) {
            run->node = NO_NODE;
            return false;
        }
        if (!transfer || !request->returns)
            continue;
        uint64_t values[MAX_PIECES];
        for (unsigned i = 0; i < transfer->piece_count; i++)
            values[i] =
                !is_polled ? run->others
                : run->is_small && transfer->pieces[i].size == WORD_BYTES && is_upper_half(transfer, i)
                    ? 0
                    : run->value;
        run->is_expected |=
            is_polled &&
            run->automaton->program->statements[transfer->statement].instruction->opcode->operation ==
                STEM_COMPARE_SWAP &&
            (uint32_t)transfer->pieces[0].second == run->value;
        run->node = reply_node(automaton_reply(run->automaton, run->node, transfer, values));
        polls |= is_polled;
    }
    return polls;
}

static bool polls_again(struct trial_run *run)
{
    for (unsigned i = 0; i < MAX_EVENTS_IN_LAP && run->node != NO_NODE; i++) {
        const struct thread_event *event = automaton_event(run->automaton, run->node);
        if (event->kind > EVENT_WAIT)
            return false;
        if (take_requests(run, event))
            return true;
    }
    return false;
}

static enum lap_ending run_ahead(struct trial_run *run, const struct thread_event *issue)
{
    take_requests(run, issue);
    for (unsigned lap = 0; lap < LAPS_WANTED; lap++) {
        uint32_t previous = run->node;
        if (!polls_again(run))
            return ENDING_LEAVES;
        if (run->node == previous)
            return ENDING_IS_STUCK;
    }
    return ENDING_RETRIES;
}

static unsigned roles_in_loop(struct automaton *automaton, const struct thread_event *issue,
                              const struct byte_set *polled, uint32_t written)
{
    const uint32_t values[] = {0,           1,          2,         written,       written - 1,
                               written + 1, 0x12345678, INT32_MAX, UINT32_MAX - 1};
    unsigned endings = 0, roles = 0;
    for (size_t i = 0; i < 4 * G_N_ELEMENTS(values) && !(endings >> ENDING_IS_STUCK); i++) {
        struct trial_run run = {automaton, polled, values[i / 4], i % 2, i / 2 % 2};
        endings |= 1U << run_ahead(&run, issue);
        roles |= run.is_expected && run.value > 1 && issue->requests->kind == REQUEST_LOAD ? ROLE_GUESS : 0;
    }
    return roles | (endings != 1U << ENDING_LEAVES && endings != 1U << ENDING_RETRIES ? ROLE_POLL : 0);
}

/* What a loop does can depend on which wave runs it, as when one has nothing to add to a maximum. */
static unsigned roles_in_loops(struct automaton *automaton, uint32_t statement, uint32_t written)
{
    const struct thread_event *issues[MOST_ISSUES_TRIED];
    unsigned count = 0, roles = 0;
    pthread_mutex_lock(&automaton->surroundings->lock);
    issues[count++] = automaton->sites[statement].issue;
    for (unsigned i = automaton->edges->len; i-- > 0 && count < MOST_ISSUES_TRIED;) {
        const struct thread_event *event = g_array_index(automaton->edges, struct automaton_edge, i).event;
        if (event && event != issues[0] && event->statement == statement && event->kind == EVENT_REQUEST)
            issues[count++] = event;
    }
    pthread_mutex_unlock(&automaton->surroundings->lock);
    for (unsigned i = 0; i < count && !roles; i++)
        roles = roles_in_loop(automaton, issues[i], issues[i]->accessed, written);
    return roles;
}

/* A repair must not hide a race by making a plain load look like an acquire. */
static bool precedes_invalidate(const struct litmus_test *test, uint32_t statement)
{
    const struct program *program = test->threads[0].program;
    enum action action = ACTION_WAIT;
    while (action == ACTION_WAIT && ++statement < program->statement_count)
        if (!test->is_inserted || !test->is_inserted[statement])
            action = program->statements[statement].instruction->opcode->action;
    return action == ACTION_INVALIDATE;
}

static bool is_of_one_value(const struct byte_set *bytes)
{
    return interned_size(bytes) == sizeof(struct line_bytes) &&
           __builtin_popcountll(((const struct line_bytes *)bytes)->mask) <= (int)sizeof(uint64_t);
}

unsigned read_roles(struct model *model, unsigned thread, uint32_t statement, uint32_t written)
{
    struct automaton *automaton = model->automata[thread];
    struct access_site *site = &automaton->sites[statement];
    unsigned roles = __atomic_load_n(&site->roles, __ATOMIC_RELAXED);
    if (roles)
        return roles;
    const struct thread_event *issue = __atomic_load_n(&site->issue, __ATOMIC_ACQUIRE);
    const struct byte_set *polled = issue->accessed;
    const struct opcode *opcode = automaton->program->statements[statement].instruction->opcode;
    roles = ROLE_KNOWN;
    if (request_is_copy(issue->requests))
        return roles;
    bool acquires = is_of_one_value(polled) && precedes_invalidate(model->test, statement) &&
                    access_spelling(model, statement) != SPELT_PLAIN;
    if (issue->requests->returns)
        roles |= roles_in_loops(automaton, statement, written) | (acquires ? ROLE_ACQUIRE : 0) |
                 (opcode_exchanges(opcode) ? ROLE_EXCHANGE : 0);
    __atomic_store_n(&site->roles, roles, __ATOMIC_RELAXED);
    return roles;
}

enum spelling access_spelling(const struct model *model, uint32_t statement)
{
    const struct automaton *automaton = model->automata[0];
    struct access_site *site = &automaton->sites[statement];
    const struct opcode *opcode = automaton->program->statements[statement].instruction->opcode;
    if (opcode_copies(opcode))
        return SPELT_PLAIN;
    if (opcode->action == ACTION_ATOMIC || site->request.scope > SCOPE_CU)
        return SPELT_ATOMIC;
    if (!opcode_can_be_atomic(opcode))
        return SPELT_PLAIN;
    uint8_t known = __atomic_load_n(&site->spelling, __ATOMIC_RELAXED); /* Plus one. */
    if (!known)
        __atomic_store_n(&site->spelling, known = spelling_of(automaton->program, statement) + 1,
                         __ATOMIC_RELAXED);
    return known - 1;
}
