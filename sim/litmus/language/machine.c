#include "sim/litmus/language/machine.h"

#include "sim/litmus/model/setup.h"
#include "sim/lower/lower.h"

enum { MAX_STEPS_IN_A_ROW = 100000, MOST_ACCESSES = 64 };

/* Those at system scope, those at device scope, and then two for each workgroup: its own, and those of the
 * cluster that it is the first of. */
enum { MAX_DOMAINS = 2 + 2 * LITMUS_MAX_THREADS };

struct language_write {
    uint64_t value;
    uint32_t previous, count;    /* The write before it, plus one; and how many there have been. */
    uint32_t views[MAX_DOMAINS]; /* What it releases to the threads of each domain. */
};

struct past_access {
    uint32_t statement;
    uint16_t thread;
    uint8_t clock, writes;
};

static const struct litmus_thread *placement_of(const struct language_machine *machine, unsigned thread)
{
    return &machine->model->test->threads[thread];
}

/* The number of levels that the scope takes in, from the narrowest. */
static unsigned levels_of(enum sync_scope scope)
{
    static const uint8_t counts[] = {[SYNC_WORKGROUP] = LEVEL_WORKGROUP + 1,
                                     [SYNC_CLUSTER] = LEVEL_CLUSTER + 1,
                                     [SYNC_AGENT] = LEVEL_DEVICE + 1,
                                     [SYNC_SYSTEM] = LEVEL_SYSTEM + 1};
    return counts[scope];
}

/* -1 for the narrower levels of a host thread. */
static int domain_of(const struct language_machine *machine, unsigned thread, unsigned level)
{
    const struct litmus_thread *placed = placement_of(machine, thread);
    return level == LEVEL_SYSTEM    ? 0
           : placed->is_host        ? -1
           : level == LEVEL_DEVICE  ? 1
           : level == LEVEL_CLUSTER ? 3 + 2 * (int)placed->engine
                                    : 2 + 2 * (int)placed->workgroup;
}

static unsigned spaces_of(unsigned address_spaces)
{
    return (address_spaces & ADDRESS_SPACE_GLOBAL ? 1U << VIEW_GLOBAL : 0) |
           (address_spaces & ADDRESS_SPACE_LDS ? 1U << VIEW_LOCAL : 0);
}

static const struct thread_event *next_event(const struct language_machine *machine, unsigned thread)
{
    return automaton_event(machine->model->automata[thread], machine->state.threads[thread].node);
}

static unsigned cell_of(const struct language_machine *machine, unsigned thread,
                        const struct request *request)
{
    return machine->first_cell[request->location] +
           (request->path == PATH_LDS ? placement_of(machine, thread)->workgroup : 0);
}

static size_t write_size(const struct language_machine *machine)
{
    return offsetof(struct language_write, views) +
           (2 + 2 * machine->model->test->workgroup_count) * sizeof(uint32_t);
}

static const struct language_write *write_at(const struct language_machine *machine, uint32_t number)
{
    return intern_entry(&machine->writes, number - 1);
}

/* What it does from here on is no part of what it has released. */
static void tick(struct language_machine *machine, unsigned thread)
{
    uint32_t *current = &machine->state.threads[thread].current;
    for (enum view_space space = 0; space < VIEW_SPACES; space++) {
        unsigned index = view_clock_index(&machine->views, space, thread);
        *current =
            view_raised(&machine->views, *current, index, view_get(&machine->views, *current, index) + 1);
    }
}

static bool are_both_atomic(const struct language_machine *machine, unsigned a,
                            const struct source_mark *first, unsigned b, const struct source_mark *second)
{
    unsigned levels = first->order.ordering && second->order.ordering
                          ? MIN(levels_of(first->order.scope), levels_of(second->order.scope))
                          : 0;
    return levels && domain_of(machine, a, levels - 1) >= 0 &&
           domain_of(machine, a, levels - 1) == domain_of(machine, b, levels - 1);
}

static void check_access(struct language_machine *machine, unsigned thread, const struct request *request,
                         bool writes)
{
    struct language_cell *cell = &machine->state.cells[cell_of(machine, thread, request)];
    const struct source_mark *mark = machine->marks[thread][request->statement];
    enum view_space space = request->path == PATH_LDS ? VIEW_LOCAL : VIEW_GLOBAL;
    uint32_t view = machine->state.threads[thread].current;
    const struct past_access *past =
        cell->accesses ? intern_entry(&machine->access_lists, cell->accesses - 1) : NULL;
    struct past_access kept[MOST_ACCESSES + 1];
    unsigned count = 0;
    for (size_t i = 0; past && i < interned_size(past) / sizeof *past; i++) {
        const struct source_mark *other = machine->marks[past[i].thread][past[i].statement];
        bool is_before = past[i].clock <= view_get(&machine->views, view,
                                                   view_clock_index(&machine->views, space, past[i].thread));
        if (!is_before && (writes || past[i].writes) &&
            !are_both_atomic(machine, thread, mark, past[i].thread, other))
            machine->race = (struct language_race){
                RACE_FOUND,
                request->location,
                {{past[i].thread, other->offset, past[i].writes, other->order.ordering != 0},
                 {thread, mark->offset, writes, mark->order.ordering != 0}}};
        /* Whatever would race with one that this replaces also races with this. */
        bool is_replaced = is_before && writes >= past[i].writes &&
                           (!mark->order.ordering || (other == mark && past[i].thread == thread));
        if (!is_replaced)
            kept[count++] = past[i];
    }
    unsigned at = 0;
    while (at < count && kept[at].thread <= thread)
        at++;
    memmove(&kept[at + 1], &kept[at], (count++ - at) * sizeof *kept);
    kept[at] = (struct past_access){
        request->statement, thread,
        view_get(&machine->views, view, view_clock_index(&machine->views, space, thread)), writes};
    if (count > MOST_ACCESSES && !machine->race.verdict)
        machine->race.verdict = RACE_UNDECIDED;
    cell->accesses = intern(&machine->access_lists, kept, MIN(count, MOST_ACCESSES) * sizeof *kept) + 1;
}

static void acquire_from(struct language_machine *machine, unsigned thread, struct fence order,
                         const struct language_write *write)
{
    struct language_thread *self = &machine->state.threads[thread];
    enum view_space space = order.spaces == ADDRESS_SPACE_LDS ? VIEW_LOCAL : VIEW_GLOBAL;
    for (unsigned level = 0; level < levels_of(order.scope); level++) {
        int domain = domain_of(machine, thread, level);
        uint32_t offered = domain < 0 ? EMPTY_VIEW : write->views[domain];
        self->acquirable[space][level] =
            view_joined(&machine->views, self->acquirable[space][level], offered, EVERY_VIEW_SPACE);
        if (ordering_acquires(order.ordering))
            self->current = view_joined(&machine->views, self->current, offered,
                                        order.is_one_as ? 1U << space : EVERY_VIEW_SPACE);
    }
}

/* A read-modify-write starts from the write that it read, and so passes on what that released. */
static void add_write(struct language_machine *machine, unsigned thread, struct fence order, unsigned cell,
                      struct language_write *write)
{
    struct language_thread *self = &machine->state.threads[thread];
    struct views *views = &machine->views;
    enum view_space space = order.spaces == ADDRESS_SPACE_LDS ? VIEW_LOCAL : VIEW_GLOBAL;
    self->current = view_raised(views, self->current, view_cell_index(views, cell), write->count);
    for (unsigned level = 0; order.ordering && level < levels_of(order.scope); level++) {
        int domain = domain_of(machine, thread, level);
        if (domain >= 0)
            write->views[domain] =
                view_joined(views, write->views[domain], self->released[space][level], EVERY_VIEW_SPACE);
        if (domain >= 0 && ordering_releases(order.ordering))
            write->views[domain] = view_joined(views, write->views[domain], self->current,
                                               order.is_one_as ? 1U << space : EVERY_VIEW_SPACE);
    }
    if (order.ordering == ORDERING_SEQ_CST)
        machine->state.sequential =
            view_raised(views, machine->state.sequential, view_cell_index(views, cell), write->count);
    if (ordering_releases(order.ordering))
        tick(machine, thread);
    machine->state.cells[cell].latest = intern(&machine->writes, write, write_size(machine)) + 1;
}

/* `age` is how many writes back it reads. */
static bool take_access(struct language_machine *machine, unsigned thread, const struct thread_event *event,
                        unsigned age)
{
    struct language_thread *self = &machine->state.threads[thread];
    const struct request *request = event->requests;
    const struct source_mark *mark = machine->marks[thread][event->statement];
    unsigned cell = cell_of(machine, thread, request);
    uint32_t number = machine->state.cells[cell].latest;
    while (age--)
        number = write_at(machine, number)->previous;
    const struct language_write *read = write_at(machine, number);
    uint64_t found[MAX_PIECES], value = model_perform(machine->model, request->transfer, read->value, found);
    bool has_failed = mark->failure_ordering && found[0] != request->transfer->pieces[0].second;
    struct fence order = mark->order;
    order.ordering = has_failed ? mark->failure_ordering : order.ordering;
    if (request_reads(request) && order.ordering)
        acquire_from(machine, thread, order, read);
    self->current =
        view_raised(&machine->views, self->current, view_cell_index(&machine->views, cell), read->count);
    if (machine->model->test->unprotected & LOCATION_BIT(request->location))
        check_access(machine, thread, request, request_writes(request) && !has_failed);
    struct automaton *automaton = machine->model->automata[thread];
    struct reply *reply =
        request->returns ? automaton_reply(automaton, event->next, request->transfer, found) : NULL;
    if (reply && value == read->value && automaton->has_loop &&
        automaton_trip(automaton, reply) != TRIP_USEFUL)
        return false;
    self->node = reply ? reply_node(reply) : event->next;
    if (request_writes(request) && !has_failed) {
        struct language_write write = {value, number, read->count + 1};
        if (request->kind == REQUEST_ATOMIC)
            memcpy(write.views, read->views, write_size(machine) - offsetof(struct language_write, views));
        add_write(machine, thread, order, cell, &write);
    }
    return true;
}

static void take_fence(struct language_machine *machine, unsigned thread, struct fence fence)
{
    struct language_thread *self = &machine->state.threads[thread];
    struct views *views = &machine->views;
    unsigned spaces = spaces_of(fence.spaces), levels = levels_of(fence.scope);
    FOR_EACH_BIT(space, ordering_acquires(fence.ordering) ? spaces : 0)
        for (unsigned level = 0; level < levels; level++)
            self->current = view_joined(views, self->current, self->acquirable[space][level], spaces);
    if (fence.ordering == ORDERING_SEQ_CST && levels) {
        self->current = view_joined(views, self->current, machine->state.sequential, 0);
        machine->state.sequential = view_joined(views, machine->state.sequential, self->current, 0);
    }
    FOR_EACH_BIT(space, ordering_releases(fence.ordering) ? spaces : 0)
        for (unsigned level = 0; level < levels; level++)
            self->released[space][level] =
                view_joined(views, self->released[space][level], self->current, spaces);
    if (ordering_releases(fence.ordering))
        tick(machine, thread);
}

/* Returns whether the whole workgroup had arrived. */
static bool pass_barrier(struct language_machine *machine, unsigned thread)
{
    struct language_thread *threads = machine->state.threads;
    uint32_t view = EMPTY_VIEW, waiting = 0;
    FOR_EACH_BIT(peer, machine->model->peers[thread]) {
        const struct thread_event *event = next_event(machine, peer);
        if (event->kind != EVENT_BARRIER_WAIT && event->kind != EVENT_END)
            return false;
        if (event->kind == EVENT_BARRIER_WAIT)
            view = view_joined(&machine->views, view, threads[peer].current,
                               spaces_of(machine->marks[peer][event->statement]->order.spaces));
        waiting |= (uint32_t)(event->kind == EVENT_BARRIER_WAIT) << peer;
    }
    FOR_EACH_BIT(peer, waiting) {
        const struct thread_event *event = next_event(machine, peer);
        threads[peer].current = view_joined(&machine->views, threads[peer].current, view,
                                            spaces_of(machine->marks[peer][event->statement]->order.spaces));
        threads[peer].node = event->next;
        tick(machine, peer);
    }
    return true;
}

/* Atomics and seq_cst fences are the only steps whose order matters, as long as there is no race. */
static bool is_a_choice(const struct language_machine *machine, unsigned thread,
                        const struct thread_event *event)
{
    const struct source_mark *mark = event->kind == EVENT_REQUEST || event->kind == EVENT_WAIT
                                         ? machine->marks[thread][event->statement]
                                         : NULL;
    return mark &&
           (event->kind == EVENT_REQUEST ? mark->order.ordering : mark->order.ordering == ORDERING_SEQ_CST);
}

static bool take_event(struct language_machine *machine, unsigned thread, const struct thread_event *event,
                       unsigned choice)
{
    if (event->kind == EVENT_UNDECIDED && !machine->race.verdict)
        machine->race.verdict = RACE_UNDECIDED;
    if (event->kind >= EVENT_END)
        return false;
    if (event->kind == EVENT_REQUEST)
        return take_access(machine, thread, event, choice);
    if (event->kind == EVENT_BARRIER_WAIT)
        return pass_barrier(machine, thread);
    if (event->kind == EVENT_WAIT)
        take_fence(machine, thread, machine->marks[thread][event->statement]->order);
    machine->state.threads[thread].node = event->next;
    return true;
}

static void settle(struct language_machine *machine, uint32_t threads)
{
    unsigned steps = 0;
    for (unsigned before = UINT_MAX; steps != before && !machine->race.verdict;) {
        before = steps;
        FOR_EACH_BIT(t, threads) {
            const struct thread_event *event = next_event(machine, t);
            steps += !is_a_choice(machine, t, event) && take_event(machine, t, event, 0);
        }
        if ((steps > MAX_STEPS_IN_A_ROW || machine->views.has_overflowed) && !machine->race.verdict)
            machine->race.verdict = RACE_UNDECIDED;
    }
}

unsigned language_choices(struct language_machine *machine, unsigned thread)
{
    const struct thread_event *event = next_event(machine, thread);
    if (!is_a_choice(machine, thread, event))
        return 0;
    if (event->kind != EVENT_REQUEST || event->requests->kind != REQUEST_LOAD)
        return 1;
    unsigned cell = cell_of(machine, thread, event->requests), index = view_cell_index(&machine->views, cell);
    unsigned seen = view_get(&machine->views, machine->state.threads[thread].current, index);
    if (machine->marks[thread][event->statement]->order.ordering == ORDERING_SEQ_CST)
        return 1;
    return write_at(machine, machine->state.cells[cell].latest)->count - seen + 1;
}

bool language_step(struct language_machine *machine, unsigned thread, unsigned choice)
{
    if (!take_event(machine, thread, next_event(machine, thread), choice))
        return false;
    settle(machine, machine->model->peers[thread] | 1U << thread);
    return true;
}

static const struct source_mark **index_marks(const struct litmus_thread *thread)
{
    const struct source_mark **marks =
        g_new0(const struct source_mark *, thread->program->statement_count + 1);
    unsigned count = 0;
    for (uint32_t i = 0; i < thread->program->statement_count; i++) {
        enum action action = thread->program->statements[i].instruction->opcode->action;
        if (action_accesses_memory(action) || action == ACTION_WAIT || action == ACTION_BARRIER_SIGNAL ||
            action == ACTION_BARRIER_WAIT)
            marks[i] = &g_array_index(thread->marks, struct source_mark, count++);
    }
    g_assert(count == thread->marks->len);
    return marks;
}

void language_start(struct language_machine *machine, const struct litmus_test *source,
                    const struct litmus_options *options)
{
    *machine = (struct language_machine){model_new(source, options)};
    for (unsigned i = 0; i < source->location_count; i++) {
        machine->first_cell[i] = machine->cell_count;
        uint32_t first = intern(&machine->writes, &(struct language_write){source->locations[i].initial},
                                write_size(machine)) +
                         1;
        for (unsigned copy = 0; copy < (source->locations[i].in_lds ? source->workgroup_count : 1); copy++)
            if (machine->cell_count < MAX_CELLS)
                machine->state.cells[machine->cell_count++].latest = first;
            else
                machine->race.verdict = RACE_UNDECIDED;
    }
    views_init(&machine->views, source->thread_count, machine->cell_count);
    for (unsigned t = 0; t < source->thread_count; t++) {
        machine->marks[t] = index_marks(&source->threads[t]);
        machine->state.threads[t].node = machine->model->starts[t];
        tick(machine, t);
    }
    settle(machine, litmus_all_threads(source));
}

void language_clear(struct language_machine *machine)
{
    for (unsigned t = 0; t < machine->model->test->thread_count; t++)
        g_free(machine->marks[t]);
    model_free(machine->model);
    intern_clear(&machine->views.table);
    intern_clear(&machine->writes);
    intern_clear(&machine->access_lists);
}
