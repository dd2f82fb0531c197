#include "sim/litmus/threads/control.h"

#include "sim/litmus/threads/accesses.h"
#include "sim/litmus/threads/barriers.h"
#include "sim/litmus/threads/evaluator.h"
#include "sim/litmus/threads/nodes.h"

enum { LONGEST_TRIP = 256 }; /* In nodes. */
enum { KEY_NODE, KEY_TRANSFER, KEY_VALUES };

static void survey_code(struct automaton *automaton)
{
    const struct program *program = automaton->program;
    unsigned signals = 0, waits = 0;
    for (uint32_t i = automaton->liveness.first; i < automaton->liveness.end; i++) {
        const struct statement *statement = &program->statements[i];
        enum action action = statement->instruction->opcode->action;
        automaton->sites[i].signals_before = signals;
        automaton->sites[i].waits_before = waits;
        signals += action == ACTION_BARRIER_SIGNAL;
        waits += action == ACTION_BARRIER_WAIT;
        automaton->has_loop |=
            action_has_target(action) ? statement->target <= i : action > ACTION_CALL && action < ACTION_END;
        automaton->has_trap |= statement->instruction->opcode->stem == STEM_TRAP;
        automaton->surroundings->orders_signals |=
            statement->instruction->opcode->stem == STEM_BARRIER_SIGNAL_ISFIRST;
        automaton->surroundings->counts_signals |= uses_other_barrier(statement->instruction);
        if (action != ACTION_WAIT)
            continue;
        struct wait wait = wait_decode(program->target, statement->instruction);
        for (unsigned counter = 0; counter < MODEL_COUNTERS; counter++)
            if (wait.count[hardware_counter(counter)] != WAIT_NONE)
                automaton->largest_wait[counter] =
                    MAX(automaton->largest_wait[counter], wait.count[hardware_counter(counter)]);
    }
    for (unsigned counter = 0; counter < MODEL_COUNTERS; counter++)
        automaton->counter_limits[counter] = counter_limit(program->target, hardware_counter(counter));
}

struct automaton *automaton_new(struct surroundings *surroundings, unsigned thread, const GArray *observed)
{
    const struct litmus_test *test = surroundings->test;
    const struct program *program = test->threads[thread].program;
    const struct function *kernel = test->launch ? test->launch->launch.kernel : NULL;
    struct function empty = {.is_kernel = true, .descriptor = descriptor_default()};
    const struct function *function = kernel                     ? kernel
                                      : program->statement_count ? program_function(program, 0)
                                                                 : &empty;
    struct automaton *automaton = g_new(struct automaton, 1);
    *automaton = (struct automaton){
        surroundings,
        program,
        kernel != NULL,
        test->threads[thread].is_host,
        .sites = g_new0(struct access_site, program->statement_count + 1),
        .nodes.note_size = sizeof(struct node_note),
        .replies.note_size = sizeof(struct reply),
        .edges = g_array_sized_new(FALSE, FALSE, sizeof(struct automaton_edge), 32),
        .private_memory = {&surroundings->bytes},
        .loaded = NO_NODE,
    };
    /* A litmus thread starts as a launch would leave it, with no replays to wait for. */
    struct function launched = *function;
    launched.has_descriptor |= !kernel;
    counter_rules_init(&automaton->rules, program, &launched);
    decoder_init(&automaton->decoder, program, function->wave64);
    wave_init(&automaton->wave, function->wave64, &function->descriptor);
    liveness_init(&automaton->liveness,
                  &(struct liveness_question){program, kernel, function->wave64, observed});
    automaton->words = g_new(uint32_t, NODE_REGISTERS + automaton->liveness.registers->len);
    for (unsigned use = 0; use < PRIVATE_USE_COUNT && kernel; use++)
        automaton->touched[use] = g_array_new(FALSE, FALSE, sizeof(struct line_bytes));
    survey_code(automaton);
    return automaton;
}

void automaton_reset(struct automaton *automaton)
{
    store_close(&automaton->private_memory);
    struct intern_table *tables[] = {&automaton->nodes, &automaton->replies, &automaton->transfers,
                                     &automaton->vectors, &automaton->jumps};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        intern_clear(tables[i]);
    g_array_set_size(automaton->edges, 0);
    arena_clear(&automaton->events);
    for (uint32_t i = automaton->liveness.first; i <= automaton->liveness.end; i++) {
        struct access_site *site = &automaton->sites[i];
        site->issue = NULL;
        site->future = NULL;
        site->exits = 0;
    }
    automaton->sites[automaton->program->statement_count].future = NULL;
    automaton->loaded = NO_NODE;
    automaton->executed = 0;
}

void automaton_free(struct automaton *automaton)
{
    automaton_reset(automaton);
    decoder_clear(&automaton->decoder);
    wave_clear(&automaton->wave);
    liveness_clear(&automaton->liveness);
    for (unsigned use = 0; use < PRIVATE_USE_COUNT; use++)
        g_clear_pointer(&automaton->touched[use], g_array_unref);
    g_array_unref(automaton->edges);
    g_free(automaton->words);
    g_free(automaton->sites);
    g_free(automaton);
}

void automaton_share(struct automaton *automaton, bool is_shared)
{
    automaton->nodes.is_shared = automaton->replies.is_shared = is_shared;
}

size_t automaton_bytes(const struct automaton *automaton)
{
    return automaton->nodes.bytes + automaton->replies.bytes + automaton->transfers.bytes +
           automaton->vectors.bytes +
           automaton->edges->len * (sizeof(struct thread_event) + sizeof(struct automaton_edge));
}

uint32_t automaton_start(struct automaton *automaton, unsigned thread)
{
    const struct litmus_test *test = automaton->surroundings->test;
    const struct litmus_thread *placed = &test->threads[thread];
    store_close(&automaton->private_memory);
    automaton->private_memory.store = EMPTY_STORE;
    automaton->unwaited = 0;
    if (test->launch) {
        wave_clear(&automaton->wave);
        launch_start_wave(test->launch, placed->workgroup, thread % test->launch->waves_per_workgroup,
                          &automaton->wave);
        g_clear_pointer(&automaton->wave.unknown, g_free);
        return node_save(automaton, test->launch->launch.kernel->first, NO_NODE, NULL);
    }
    /* Threads that share an automaton start alike. */
    if (automaton->nodes.count)
        return 0;
    automaton->wave.scalar[REG_EXEC] = 1;
    for (unsigned i = 0; i < placed->registers->len; i++) {
        const struct register_value *initial = &g_array_index(placed->registers, struct register_value, i);
        for (unsigned k = 0; k < initial->range.count; k++)
            *automaton_register(automaton, initial->range.first + k) = initial->value >> (32 * k);
    }
    return node_save(automaton, 0, NO_NODE, NULL);
}

struct thread_event *automaton_find_event(struct automaton *automaton, uint32_t node)
{
    pthread_mutex_lock(&automaton->surroundings->lock);
    struct node_note *note = node_note(automaton, node);
    struct thread_event *event = note->event;
    if (!event) {
        struct thread_event found = evaluator_run(automaton, node);
        event = arena_copy(&automaton->events, &found, sizeof found);
        if (event->kind < EVENT_END)
            g_array_append_val(automaton->edges, ((struct automaton_edge){node, event->next, event}));
        if (event->kind == EVENT_REQUEST && !automaton->sites[event->statement].issue)
            __atomic_store_n(&automaton->sites[event->statement].issue, event, __ATOMIC_RELEASE);
        __atomic_store_n(&note->event, event, __ATOMIC_RELEASE);
    }
    pthread_mutex_unlock(&automaton->surroundings->lock);
    return event;
}

static const struct transfer *transfer_of(const struct reply *reply)
{
    return (const struct transfer *)reply->key[KEY_TRANSFER]; // NOLINT(performance-no-int-to-ptr)
}

bool event_makes_progress(const struct thread_event *event, uint32_t statement)
{
    return event->kind == EVENT_SIGNAL || event->kind == EVENT_BARRIER_REQUEST ||
           (event->kind == EVENT_REQUEST && request_writes(event->requests) && event->statement != statement);
}

/* Looks back along the way by which the thread first came here, for a trip that read the same. */
static uint32_t count_repeats(const struct automaton *automaton, const struct reply *reply)
{
    const struct transfer *transfer = transfer_of(reply);
    const struct node_note *note = node_note(automaton, reply->from);
    for (unsigned i = 0; i < LONGEST_TRIP && note->parent != NO_NODE; i++) {
        const struct reply *earlier = note->reply;
        if (earlier && transfer_of(earlier) == transfer &&
            !memcmp(earlier->key + KEY_VALUES, reply->key + KEY_VALUES,
                    transfer->piece_count * sizeof *reply->key))
            return earlier->repeats + 1;
        note = node_note(automaton, note->parent);
        if (!earlier && event_makes_progress(note->event, transfer->statement))
            break;
    }
    return 0;
}

struct reply *automaton_reply(struct automaton *automaton, uint32_t node, const struct transfer *transfer,
                              const uint64_t *values)
{
    uint64_t key[KEY_VALUES + MAX_PIECES];
    key[KEY_NODE] = node;
    key[KEY_TRANSFER] = (uintptr_t)transfer;
    memcpy(key + KEY_VALUES, values, transfer->piece_count * sizeof *values);
    uint32_t number = intern(&automaton->replies, key, (KEY_VALUES + transfer->piece_count) * sizeof *key);
    struct reply *reply = intern_note(&automaton->replies, number);
    if (__atomic_load_n(&reply->to, __ATOMIC_ACQUIRE))
        return reply;
    pthread_mutex_lock(&automaton->surroundings->lock);
    if (!reply->to) {
        reply->from = node;
        reply->key = intern_entry(&automaton->replies, number);
        uint32_t statement = node_load(automaton, node), count = automaton->nodes.count;
        access_deliver(automaton, transfer, values);
        uint32_t to = node_save(automaton, statement, node, reply);
        if (to == count && automaton->has_loop)
            reply->repeats = count_repeats(automaton, reply);
        g_array_append_val(automaton->edges, ((struct automaton_edge){node, to}));
        __atomic_store_n(&reply->to, to + 1, __ATOMIC_RELEASE);
    }
    pthread_mutex_unlock(&automaton->surroundings->lock);
    return reply;
}

struct request automaton_copy_on(struct automaton *automaton, const struct request *read,
                                 const uint64_t *values)
{
    struct request write = *read->transfer->then;
    size_t size = interned_size(write.transfer);
    g_autofree struct transfer *transfer = g_memdup2(write.transfer, size);
    for (unsigned i = 0; i < transfer->piece_count; i++)
        transfer->pieces[i].value = values[i];
    pthread_mutex_lock(&automaton->surroundings->lock);
    write.transfer = intern_copy(&automaton->transfers, transfer, size);
    pthread_mutex_unlock(&automaton->surroundings->lock);
    write.age = read->age;
    write.part = 1;
    return write;
}

static enum trip follow_trip(struct automaton *automaton, const struct reply *reply)
{
    const struct transfer *transfer = transfer_of(reply);
    bool has_read = false, invalidates = false;
    uint32_t node = reply_node(reply);
    for (unsigned i = 0; i < LONGEST_TRIP && !(has_read && node == reply->from); i++) {
        const struct thread_event *event = automaton_event(automaton, node);
        bool is_access = event->kind == EVENT_REQUEST && request_is_access(event->requests);
        if (event->kind > EVENT_WAIT ||
            (is_access && (has_read || event->request_count > 1 || event->requests->transfer != transfer)))
            return TRIP_USEFUL;
        /* Until its value is back, the thread goes no further than where it is held now. */
        if (has_read && node_note(automaton, node)->statement == node_note(automaton, reply->from)->statement)
            return TRIP_USEFUL;
        has_read |= is_access;
        invalidates |= event->kind == EVENT_REQUEST && request_invalidates(event->requests);
        node = event->next;
    }
    return !has_read || node != reply->from ? TRIP_USEFUL
           : invalidates                    ? TRIP_FUTILE_BUT_INVALIDATES
                                            : TRIP_FUTILE;
}

enum trip automaton_trip(struct automaton *automaton, struct reply *reply)
{
    enum trip trip = __atomic_load_n(&reply->trip, __ATOMIC_RELAXED);
    if (trip == TRIP_UNKNOWN) {
        trip = follow_trip(automaton, reply);
        __atomic_store_n(&reply->trip, trip, __ATOMIC_RELAXED);
    }
    return trip;
}

uint64_t automaton_value(struct automaton *automaton, uint32_t node, struct register_range range)
{
    const uint32_t *words = intern_entry(&automaton->nodes, node);
    uint64_t value = 0;
    for (unsigned k = 0; k < range.count; k++) {
        int index = liveness_index(&automaton->liveness, range.first + k);
        if (index < 0)
            pthread_mutex_lock(&automaton->surroundings->lock);
        value |= (uint64_t)(index < 0 ? *automaton_register(automaton, range.first + k)
                                      : words[NODE_REGISTERS + index])
                 << (32 * k);
        if (index < 0)
            pthread_mutex_unlock(&automaton->surroundings->lock);
    }
    return value;
}

uint32_t automaton_store(const struct automaton *automaton, uint32_t node)
{
    return ((const uint32_t *)intern_entry(&automaton->nodes, node))[NODE_MEMORY];
}
