#include "sim/litmus/search/pass.h"

#include "base/threads.h"
#include "sim/litmus/model/observe.h"
#include "sim/litmus/model/reductions/stubborn.h"
#include "sim/litmus/model/reductions/symmetry.h"
#include "sim/litmus/model/setup.h"
#include "sim/litmus/model/step.h"

#define FULLY (UINT32_C(1) << 31) /* Marks a pending state that is to have every move tried. */

enum {
    LONGEST_CHAIN = 200,
    STATES_BEFORE_THREADS =
        10000, /* A smaller search is quicker without them, and always goes the same way. */
    LARGEST_BATCH = 16,
    TAKINGS_BETWEEN_OLDEST = 16,
    EFFORT_OF_RESUMING = 100,
    MOST_TRIPS = 10000, /* Of a loop that counts, when nothing else can happen. */
};

struct search_worker {
    struct pass *pass;
    struct model *model;
    struct agenda agenda;
    GArray *chain, *found; /* The moves since the stored state, and the new states. */
    uint32_t number;       /* That state. */
    bool chain_only_reads;
    uint64_t effort;
    size_t graph_bytes;
    struct arena arena;
};

static void set_trail(const struct search_worker *worker, struct trail *trail)
{
    g_clear_pointer(&trail->moves, g_array_unref);
    *trail = (struct trail){worker->number, g_array_copy(worker->chain)};
}

/* A litmus file's other final states are still listed after a trap. */
static void take_obstacle(struct search_worker *worker, struct obstacle obstacle)
{
    struct pass *pass = worker->pass;
    pthread_mutex_lock(&pass->lock);
    bool stops =
        obstacle.kind != OBSTACLE_UNDECIDED &&
        (obstacle.kind != OBSTACLE_TRAP || pass->model->is_kernel || pass->model->options->stops_when_found);
    if (!pass->obstacle.kind || (obstacle.kind != OBSTACLE_UNDECIDED &&
                                 (stops ? !pass->is_stopped : pass->obstacle.kind == OBSTACLE_UNDECIDED))) {
        pass->obstacle = obstacle;
        set_trail(worker, &pass->obstacle_trail);
    }
    pass->is_stopped |= stops;
    pass->is_undecided |= obstacle.kind == OBSTACLE_UNDECIDED;
    pthread_mutex_unlock(&pass->lock);
}

/* Of a move from `state`. With a host, a cache operation can change GL2. */
static bool only_reads(const struct model *model, const uint32_t *state, struct move move)
{
    const struct thread_state *thread = intern_entry(&model->core->thread_states, state[move.thread]);
    return move.kind < MOVE_DRAIN && !model->incoherent && !request_writes(&thread->requests[move.request]) &&
           thread->requests[move.request].kind != REQUEST_BARRIER &&
           !(model->holds_stores && request_writes_back(&thread->requests[move.request]));
}

/* Makes the move's successor the current state, if it has one, and adds the move to the chain. */
static bool take_move(struct search_worker *worker, const uint32_t *state, struct move move)
{
    worker->effort += move.kind == MOVE_RESUME ? EFFORT_OF_RESUMING : worker->agenda.agent_count + 1;
    if (worker->pass->keeps_graph)
        g_array_append_val(worker->chain, move);
    if (model_step(worker->model, state, move))
        return true;
    take_obstacle(worker, worker->model->obstacle);
    return false;
}

/* Returns whether it is sought. */
static bool record_ending(struct search_worker *worker, const struct ending *ending)
{
    uint64_t values[LITMUS_MAX_OBSERVED];
    const struct litmus_test *test = worker->model->test;
    if (!ending_observe(worker->model, ending, values))
        return false;
    intern(&worker->pass->finals, values, final_state_size(test));
    return litmus_is_sought(test, values);
}

/* The state stands for all that come from exchanging twins. */
static bool record_exchanges(struct search_worker *worker, const struct ending *first)
{
    const struct model *model = worker->model;
    struct intern_table *seen = &worker->pass->endings;
    size_t size = offsetof(struct ending, values) + final_state_size(model->test);
    g_autoptr(GArray) left = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    bool is_new, is_sought = false;
    uint32_t number = intern_noting(seen, first, size, &is_new);
    if (is_new)
        g_array_append_val(left, number);
    for (unsigned i = 0; i < left->len; i++) {
        struct ending ending;
        memcpy(&ending, intern_entry(seen, g_array_index(left, uint32_t, i)), size);
        is_sought |= record_ending(worker, &ending);
        if (left->len > litmus_max_states(model->options) / LITMUS_MAX_THREADS) {
            take_obstacle(worker,
                          (struct obstacle){OBSTACLE_UNDECIDED, NO_THREAD, NO_STATEMENT,
                                            "there are too many final states to list (--max-states)"});
            break;
        }
        for (unsigned t = 0; t < model->test->thread_count; t++) {
            int twin = model_leads_workgroup(model, t) ? model_next_twin(model, t) : -1;
            if (twin < 0)
                continue;
            model_swap_workgroups(model, t, twin, ending.nodes);
            number = intern_noting(seen, &ending, size, &is_new);
            if (is_new)
                g_array_append_val(left, number);
            model_swap_workgroups(model, t, twin, ending.nodes);
        }
    }
    worker->effort += (uint64_t)left->len * model->test->thread_count;
    return is_sought;
}

static void record_final(struct search_worker *worker)
{
    struct pass *pass = worker->pass;
    struct ending ending;
    model_ending(worker->model, &ending);
    bool is_sought =
        worker->model->has_twins ? record_exchanges(worker, &ending) : record_ending(worker, &ending);
    pthread_mutex_lock(&pass->lock);
    pass->can_finish = true;
    pass->is_stopped |= is_sought && worker->model->options->stops_when_found;
    pthread_mutex_unlock(&pass->lock);
}

static void record_deadlock(struct search_worker *worker)
{
    struct pass *pass = worker->pass;
    struct hang hang = hang_of_deadlock(worker->model, &worker->agenda);
    pthread_mutex_lock(&pass->lock);
    if (!pass->hang.kind) {
        pass->hang = hang;
        set_trail(worker, &pass->hang_trail);
    }
    pass->is_stopped |= worker->model->is_kernel;
    pthread_mutex_unlock(&pass->lock);
}

static void fill_moves(struct search_worker *worker, bool fully)
{
    if (fully || !(worker->model->reductions & REDUCTION_ORDER)) {
        agenda_fill(&worker->agenda, worker->model);
        agenda_take_all(&worker->agenda, worker->model);
    } else {
        agenda_take_reduced(&worker->agenda, worker->model);
    }
    worker->effort += worker->agenda.agent_count;
}

/* A loop that has reached its bound goes on only when nothing else can. */
static void apply_bound(struct search_worker *worker, bool fully)
{
    struct agenda *agenda = &worker->agenda;
    struct obstacle bound = {OBSTACLE_UNDECIDED, agenda->bounded_thread, agenda->bounded_statement,
                             "counts the trips of this loop, and has made 10,000 with nothing else left to "
                             "happen; it may never end"};
    if (agenda->move_count) {
        pthread_mutex_lock(&worker->pass->lock);
        worker->pass->bound = worker->pass->bound.kind ? worker->pass->bound : bound;
        pthread_mutex_unlock(&worker->pass->lock);
        return;
    }
    uint32_t max_trips = worker->model->max_trips;
    worker->model->max_trips = MAX(max_trips, MOST_TRIPS);
    fill_moves(worker, fully);
    worker->model->max_trips = max_trips;
    if (agenda->move_count == 0)
        take_obstacle(worker, bound);
}

/* Gives the agenda the moves to try in the current state. There are none if it is final or a deadlock. */
static void choose_moves(struct search_worker *worker, bool fully)
{
    worker->agenda.move_count = 0;
    if (model_is_final(worker->model)) {
        record_final(worker);
        return;
    }
    fill_moves(worker, fully);
    if (worker->agenda.is_bounded)
        apply_bound(worker, fully);
    else if (worker->agenda.move_count == 0)
        record_deadlock(worker);
}

/* A state with only one move is not worth remembering, unless the chain may be going round in a circle.
 * Leaves the state at its end in `state`, with its moves in the agenda. */
static void follow_chain(struct search_worker *worker, uint32_t *state, bool fully)
{
    struct model *model = worker->model;
    const uint32_t *start = intern_entry(&worker->pass->states, worker->number);
    size_t size = model->state_words * sizeof *state;
    model_load(model, start);
    uint32_t milestone[MAX_STATE_WORDS];
    memcpy(milestone, start, size);
    for (;;) {
        memcpy(state, model->state, size);
        choose_moves(worker, fully);
        const struct move *move = worker->agenda.moves;
        if (worker->agenda.move_count != 1 || fully || !(model->reductions & REDUCTION_ORDER) ||
            move->kind == MOVE_RESUME || worker->chain->len == LONGEST_CHAIN)
            return;
        worker->chain_only_reads &= model->has_loop && only_reads(model, state, *move);
        if (!take_move(worker, state, *move)) {
            worker->agenda.move_count = 0;
            return;
        }
        if (!model->has_loop)
            continue;
        /* Nothing leaves a circle but the moves that were put off, and those may show the layout to be wrong.
         */
        bool is_back = !memcmp(model->state, start, size);
        if (is_back)
            g_array_append_val(worker->found, (uint32_t){worker->number | FULLY});
        if (is_back || !memcmp(model->state, milestone, size)) {
            g_array_set_size(worker->chain, worker->chain->len - 1);
            return;
        }
        /* Brent's way to find a circle that the start is not on. */
        if (__builtin_popcount(worker->chain->len) == 1)
            memcpy(milestone, model->state, size);
    }
}

static struct state_expansion *new_expansion(struct search_worker *worker)
{
    size_t size = sizeof(struct state_expansion) + worker->agenda.move_count * sizeof(struct state_edge);
    size_t chain_size = worker->chain->len * sizeof(struct move);
    struct state_expansion *expansion = arena_alloc(&worker->arena, size + chain_size);
    *expansion = (struct state_expansion){worker->number, worker->chain->len, 0, false,
                                          (const struct move *)((char *)expansion + size)};
    for (unsigned i = 0; i < worker->agenda.move_count; i++)
        expansion->has_choice |= worker->agenda.moves[i].choice != 0;
    if (chain_size)
        memcpy((char *)expansion + size, worker->chain->data, chain_size);
    worker->graph_bytes += size + chain_size;
    state_note(&worker->pass->states, worker->number)->expansion = expansion;
    return expansion;
}

static void expand(struct search_worker *worker, uint32_t item)
{
    struct pass *pass = worker->pass;
    struct model *model = worker->model;
    uint32_t state[MAX_STATE_WORDS], origins[LITMUS_MAX_THREADS];
    worker->number = item & ~FULLY;
    g_array_set_size(worker->chain, 0);
    worker->chain_only_reads = true;
    follow_chain(worker, state, item & FULLY);
    struct state_expansion *expansion = pass->keeps_graph ? new_expansion(worker) : NULL;
    for (const struct move *move = worker->agenda.moves;
         move < worker->agenda.moves + worker->agenda.move_count; move++) {
        if (expansion)
            g_array_set_size(worker->chain, expansion->chain_length);
        if (!take_move(worker, state, *move))
            continue;
        if (model->has_twins)
            model_sort_twins(model, origins);
        bool is_new;
        uint32_t successor =
            intern_noting(&pass->states, model->state, model->state_words * sizeof *state, &is_new);
        if (is_new)
            g_array_append_val(worker->found, successor);
        if (expansion)
            expansion->edges[expansion->edge_count++] = (struct state_edge){
                successor, *move, worker->chain_only_reads && only_reads(model, state, *move)};
        if (expansion && is_new)
            *state_note(&pass->states, successor) = (struct state_note){NULL, expansion, *move};
    }
}

/* Youngest first, so that a search that is cut short has some final states to show. A loop may have no end of
 * states, so now and then the oldest has a turn. */
static uint32_t take_pending(struct pass *pass)
{
    const uint32_t *pending = (const uint32_t *)pass->pending->data;
    if (pass->model->has_loop && ++pass->takings % TAKINGS_BETWEEN_OLDEST == 0)
        return pending[pass->oldest++];
    uint32_t item = pending[pass->pending->len - 1];
    g_array_set_size(pass->pending, pass->pending->len - 1);
    return item;
}

static void *work(void *context)
{
    struct search_worker *worker = context;
    struct pass *pass = worker->pass;
    unsigned threads = pass->states.is_shared ? pass->jobs : 1;
    pthread_mutex_lock(&pass->lock);
    while (!pass->is_stopped && pass->effort < pass->effort_wanted &&
           (pass->busy || pass->oldest < pass->pending->len)) {
        unsigned available = pass->pending->len - pass->oldest;
        if (available == 0) {
            pthread_cond_wait(&pass->has_changed, &pass->lock);
            continue;
        }
        uint32_t batch[LARGEST_BATCH];
        unsigned count = threads == 1 ? 1 : CLAMP(available / threads, 1, LARGEST_BATCH);
        for (unsigned i = 0; i < count; i++)
            batch[i] = take_pending(pass);
        pass->busy++;
        pthread_mutex_unlock(&pass->lock);
        for (unsigned i = 0; i < count; i++)
            expand(worker, batch[i]);
        pthread_mutex_lock(&pass->lock);
        pass->busy--;
        g_array_append_vals(pass->pending, worker->found->data, worker->found->len);
        g_array_set_size(worker->found, 0);
        pass->effort += worker->effort;
        pass->graph_bytes += worker->graph_bytes;
        worker->effort = worker->graph_bytes = 0;
        if (threads > 1)
            pthread_cond_broadcast(&pass->has_changed);
    }
    pthread_mutex_unlock(&pass->lock);
    return NULL;
}

static struct search_worker *add_worker(struct pass *pass, struct model *model)
{
    struct search_worker *worker = g_new(struct search_worker, 1);
    *worker = (struct search_worker){pass, model, .chain = g_array_new(FALSE, FALSE, sizeof(struct move)),
                                     g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    g_ptr_array_add(pass->workers, worker);
    return worker;
}

static void *work_as_next_worker(void *context)
{
    struct pass *pass = context;
    return work(pass->workers->pdata[g_atomic_int_add(&pass->workers_taken, 1)]);
}

static void work_on_threads(struct pass *pass)
{
    while (pass->workers->len < pass->jobs)
        add_worker(pass, model_fork(pass->model));
    model_share(pass->model, true);
    pass->states.is_shared = pass->finals.is_shared = pass->endings.is_shared = true;
    pass->workers_taken = 0;
    threads_run(pass->jobs, work_as_next_worker, pass);
    model_share(pass->model, false);
}

void pass_start(struct pass *pass)
{
    struct model *model = pass->model;
    pass->states.note_size = pass->keeps_graph ? sizeof(struct state_note) : 0;
    pass->pending = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    pass->workers = g_ptr_array_new();
    struct search_worker *worker = add_worker(pass, model);
    if (model_start(model))
        g_array_append_val(pass->pending, (uint32_t){intern(&pass->states, model->state,
                                                            model->state_words * sizeof *model->state)});
    else
        take_obstacle(worker, model->obstacle);
}

bool pass_advance(struct pass *pass, uint64_t effort)
{
    pass->effort_wanted = effort;
    while (!pass->is_stopped && pass->effort < effort) {
        if (pass->oldest == pass->pending->len && pass->model->has_loop &&
            (pass->model->reductions & REDUCTION_ORDER)) {
            graph_break_cycles(&pass->states, pass->first_unchecked, pass->pending);
            pass->first_unchecked = pass->states.count;
            for (unsigned i = pass->oldest; i < pass->pending->len; i++)
                g_array_index(pass->pending, uint32_t, i) |= FULLY;
        }
        if (pass->oldest == pass->pending->len)
            return false;
        if (pass->jobs > 1 && pass->states.count >= STATES_BEFORE_THREADS)
            work_on_threads(pass);
        else
            work(pass->workers->pdata[0]);
    }
    return !pass->is_stopped;
}

size_t pass_bytes(const struct pass *pass)
{
    return pass->states.bytes + pass->finals.bytes + pass->endings.bytes + pass->graph_bytes +
           model_bytes(pass->model);
}

void pass_clear(struct pass *pass)
{
    for (unsigned i = 0; i < pass->workers->len; i++) {
        struct search_worker *worker = pass->workers->pdata[i];
        if (i > 0)
            model_free_fork(worker->model);
        agenda_clear(&worker->agenda);
        g_array_unref(worker->chain);
        g_array_unref(worker->found);
        arena_clear(&worker->arena);
        g_free(worker);
    }
    g_ptr_array_unref(pass->workers);
    g_array_unref(pass->pending);
    g_clear_pointer(&pass->obstacle_trail.moves, g_array_unref);
    g_clear_pointer(&pass->hang_trail.moves, g_array_unref);
    intern_clear(&pass->states);
    intern_clear(&pass->endings);
    intern_clear(&pass->finals);
    pthread_cond_destroy(&pass->has_changed);
}
