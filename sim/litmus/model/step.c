#include "sim/litmus/model/step.h"

#include "sim/litmus/model/barriers.h"
#include "sim/litmus/model/future.h"
#include "sim/litmus/model/issue.h"
#include "sim/litmus/model/kernel/data.h"
#include "sim/litmus/model/kernel/races.h"
#include "sim/litmus/model/observe.h"
#include "sim/litmus/model/order.h"
#include "sim/litmus/model/reductions/waiting.h"

/* The request that a move belongs to. */
struct mover {
    struct model *model;
    unsigned thread, index;
    const struct litmus_thread *placement;
    struct thread_state *state;
    struct request *request;
};

static uint8_t *stale_count(const struct mover *mover, struct line_state *line, enum cache_level level)
{
    return &line->stale[cache_slot(mover->model->test, mover->thread, level)];
}

/* How many stale values the CU's GL0 can get from GL1. */
static uint8_t refill(const struct mover *mover, struct line_state *line)
{
    return mover->model->switches & SWITCH_GL1_BUFFER ? 0 : *stale_count(mover, line, CACHE_GL1);
}

static void retire(const struct mover *mover)
{
    model_retire(mover->model, mover->thread, mover->index);
}

static void give_up(struct model *model, const char *why)
{
    model_obstruct(model, (struct obstacle){OBSTACLE_UNDECIDED, NO_THREAD, NO_STATEMENT, why});
}

static void overwrite(struct model *model, struct line_state *line, uint64_t value)
{
    if (line->head.value_count == MAX_LINE_VALUES)
        give_up(model, "a location has more than 64 stale values; is there a loop that keeps writing it?");
    else
        line_overwrite(line, model->slot_count, value);
}

/* Returns what a load or atomic reads to its wave, and gives the value that the access leaves. */
static uint64_t access_value(const struct mover *mover, uint64_t old)
{
    struct model *model = mover->model;
    const struct request *request = mover->request;
    model->value_read = old;
    if (request->phase == PHASE_WRITING)
        return model->value_written = model_value_after(model, request, old);
    uint64_t found[MAX_PIECES];
    model->value_written = model_perform(model, request->transfer, old, found);
    if (request->returns)
        mover->state->node = reply_node(
            automaton_reply(model->automata[mover->thread], mover->state->node, request->transfer, found));
    if (request->transfer->then)
        model_copy_on(model, mover->thread, mover->index, found);
    return model->value_written;
}

static uint64_t forwarded_value(const struct model *model, unsigned thread, unsigned location)
{
    return model_value_after(model, youngest_write(model, thread, location),
                             model_head(model, location)->gl2);
}

static void check_age(const struct mover *mover, enum cache_level level, unsigned age)
{
    if (age && mover->model->is_kernel)
        races_check_stale(mover->model, mover->thread, mover->request, level, mover->request->transfer->bytes,
                          NO_STATEMENT);
}

static void enqueue(const struct mover *mover, unsigned location, enum entry_kind kind)
{
    struct line_state *line = model_edit_line(mover->model, location);
    if (line->head.queue_length == MAX_QUEUED)
        give_up(mover->model, "more than 255 requests are queued for one location");
    else
        line_insert(line, line_queue(line, mover->model->test, mover->thread).end,
                    (struct queue_entry){mover->thread, kind});
}

static bool shares_queue(const struct request *other, const struct request *request)
{
    return request_is_queued(other) && other->location == request->location;
}

static void enqueue_access(const struct mover *mover, enum phase phase)
{
    struct request *request = mover->request;
    bool stays_in_gl0 = request_uses(request, CACHE_GL0);
    enum entry_kind kind = request->kind == REQUEST_STORE || phase == PHASE_WRITING ? ENTRY_STORE
                           : request->kind == REQUEST_ATOMIC                        ? ENTRY_ATOMIC
                           : stays_in_gl0                                           ? ENTRY_CACHED_LOAD
                                                                                    : ENTRY_WIDE_LOAD;
    enqueue(mover, request->location, kind);
    for (unsigned i = 0; i < mover->state->count; i++)
        request->rank += shares_queue(&mover->state->requests[i], request);
    request->phase = phase;
    if (mover->model->holds_stores)
        engine_note_queued(mover->model, mover->thread, request->location);
    if (request_is_near(mover->model, request) ||
        (kind == ENTRY_STORE && stays_in_gl0 && (mover->model->switches & SWITCH_ACK_AT_L0))) {
        request->counter = UNCOUNTED;
        request->age = 0;
    }
}

static void refresh(struct model *model, unsigned location)
{
    const struct line_head *head = &model_line(model, location)->head;
    if (!head->is_dirty && head->gl2 != head->memory)
        overwrite(model, model_edit_line(model, location), head->memory);
}

static void invalidate(const struct mover *mover)
{
    struct model *model = mover->model;
    const struct request *request = mover->request;
    if (!request->caches)
        return;
    if (request_uses(request, CACHE_GL2))
        FOR_EACH_BIT(location, model->fine)
            refresh(model, location);
    data_invalidate(model, mover->thread, request);
    for (unsigned location = 0; location < model->test->location_count; location++) {
        if (!location_is_stale(model, location, mover->thread, request))
            continue;
        struct line_state *line = model_edit_line(model, location);
        enum cache_level nearest = request_uses(request, CACHE_SCALAR) ? CACHE_SCALAR : CACHE_GL0;
        if (request_uses(request, CACHE_GL1))
            *stale_count(mover, line, CACHE_GL1) = 0;
        *stale_count(mover, line, nearest) = nearest == CACHE_GL0 ? refill(mover, line) : 0;
        line->unseen[cache_slot(model->test, mover->thread, nearest)] = 0;
    }
}

/* ROCm's grid.sync() invalidates before it waits, and not after. As in `run`, that is taken to be enough,
 * since no wave of the grid loads anything in between. */
static void pass_grid_barrier(const struct mover *mover)
{
    struct request request = {.kind = REQUEST_INVALIDATE,
                              .caches = CACHE_BIT(CACHE_GL0) | CACHE_BIT(CACHE_GL1)};
    FOR_EACH_BIT(peer, mover->model->peers[mover->thread])
        invalidate(&(struct mover){mover->model, peer, .request = &request});
}

/* Puts a marker behind the writes that are now in its queues. */
static void start_write_back(const struct mover *mover)
{
    struct model *model = mover->model;
    uint64_t written = 0;
    FOR_EACH_BIT(peer, model_queue_sharers(model, mover->thread)) {
        const struct thread_state *state = model_thread(model, peer);
        for (unsigned i = 0; i < state->count; i++)
            if (request_is_queued(&state->requests[i]) && request_writes(&state->requests[i]))
                written |= LOCATION_BIT(state->requests[i].location);
    }
    FOR_EACH_BIT(location, written)
        enqueue(mover, location, ENTRY_MARKER);
    data_write_back(model, mover->thread);
    mover->request->awaited = written;
    mover->request->phase = PHASE_QUEUED;
}

static void enter(const struct mover *mover)
{
    const struct request *request = mover->request;
    if (request_is_access(request)) {
        enqueue_access(mover, PHASE_QUEUED);
        return;
    }
    if (request_invalidates(request))
        invalidate(mover);
    if (write_back_waits(mover->model, request))
        start_write_back(mover);
    else
        retire(mover);
}

/* On gfx1250 an atomic that changes nothing writes nothing, or a spinning wave would fill its queue. */
static void answer_nearby(const struct mover *mover, uint64_t old)
{
    uint64_t value = access_value(mover, old);
    if (mover->request->kind == REQUEST_LOAD || (mover->model->holds_stores && value == old)) {
        retire(mover);
        return;
    }
    mover->request->value = value;
    enqueue_access(mover, PHASE_WRITING);
}

static void hit(const struct mover *mover, unsigned age)
{
    struct model *model = mover->model;
    unsigned location = mover->request->location;
    bool is_in_gl1 = !(model->switches & SWITCH_GL1_BUFFER) &&
                     age <= engine_oldest_age(model, mover->thread, location, CACHE_GL1);
    check_age(mover, is_in_gl1 ? CACHE_GL1 : CACHE_GL0, age);
    engine_note_read(model, mover->thread, location,
                     request_uses(mover->request, CACHE_GL0) ? CACHE_GL0 : CACHE_GL1, age);
    answer_nearby(mover, engine_value(model, mover->thread, location, age));
}

/* Takes out the markers that no write precedes any more, and tells their write-backs. */
static void release_markers(const struct mover *mover, struct line_state *line, unsigned location)
{
    struct queue_range range = line_queue(line, mover->model->test, mover->thread);
    while (range.first < range.end && !entry_writes(line->queue[range.first])) {
        if (line->queue[range.first].kind != ENTRY_MARKER) {
            range.first++;
            continue;
        }
        struct request *waiting = model_edit_thread(mover->model, line->queue[range.first].thread)->requests;
        while (!request_writes_back(waiting) || waiting->phase != PHASE_QUEUED ||
               !(waiting->awaited & LOCATION_BIT(location)))
            waiting++;
        waiting->awaited &= ~LOCATION_BIT(location);
        line_remove(line, range.first);
        range.end--;
    }
}

static void dequeue(const struct mover *mover, struct line_state *line)
{
    line_remove(line, request_position(mover->model, mover->thread, mover->index));
    for (struct request *other = mover->state->requests; other < mover->state->requests + mover->state->count;
         other++)
        other->rank -= shares_queue(other, mover->request) && other->rank > mover->request->rank;
    mover->request->rank = 0;
}

static void perform_load(const struct mover *mover, struct line_state *line, unsigned age)
{
    const struct request *request = mover->request;
    check_age(mover, CACHE_GL1, age);
    access_value(mover,
                 request_is_far(mover->model, mover->request) ? line->head.memory : line_value(line, age));
    if (request_uses(request, CACHE_GL1))
        *stale_count(mover, line, CACHE_GL1) = age;
    if (request_uses(request, CACHE_GL0))
        *stale_count(mover, line, CACHE_GL0) = age;
}

static void perform(const struct mover *mover, unsigned age)
{
    struct model *model = mover->model;
    struct request *request = mover->request;
    unsigned location = request->location;
    struct line_state *line = model_edit_line(model, location);
    bool was_queued = request_is_queued(request);
    if (was_queued)
        dequeue(mover, line);
    if (request->kind == REQUEST_LOAD) {
        perform_load(mover, line, age);
        retire(mover);
        return;
    }
    bool is_far = request_is_far(model, request), is_in_memory = is_far && request->kind == REQUEST_ATOMIC;
    uint64_t value = access_value(mover, is_in_memory ? line->head.memory : line->head.gl2);
    if (model->is_kernel && value == line->head.gl2 && request->kind == REQUEST_STORE &&
        line->head.value_count < MAX_LINE_VALUES)
        line_rewrite(line, model->slot_count);
    else
        overwrite(model, line, value);
    if (is_in_memory)
        line->head.memory = value;
    else
        line->head.is_dirty = (model->incoherent & LOCATION_BIT(location)) != 0;
    if (model->holds_stores && was_queued)
        engine_note_written(model, mover->thread, location);
    else
        *stale_count(mover, line, CACHE_GL0) = *stale_count(mover, line, CACHE_GL1) = 0;
    release_markers(mover, line, location);
    if (is_far && !is_in_memory) {
        request->phase = PHASE_FLUSHING;
        request->awaited = LOCATION_BIT(location);
    } else {
        retire(mover);
    }
}

static void execute_access(const struct mover *mover, unsigned age)
{
    struct model *model = mover->model;
    const struct request *request = mover->request;
    struct line_state *line = model_edit_line(model, request->location);
    if (request->path == PATH_LDS) {
        uint64_t *copy = &line->values[mover->placement->workgroup];
        *copy = access_value(mover, *copy);
        line->stale[lds_written_slot(model->test, mover->thread)] |=
            model->is_kernel && request_writes(request);
    } else if (request->path == PATH_SCALAR) {
        check_age(mover, CACHE_SCALAR, age);
        access_value(mover, engine_value(model, mover->thread, request->location, age));
        if (request_uses(request, CACHE_SCALAR))
            engine_note_read(model, mover->thread, request->location, CACHE_SCALAR, age);
    } else if (model->incoherent & LOCATION_BIT(request->location)) {
        line->head.memory = access_value(mover, line->head.memory);
    } else {
        overwrite(model, line, access_value(mover, line->head.gl2));
    }
}

static void start_flush(const struct mover *mover)
{
    FOR_EACH_BIT(location, mover->model->fine)
        if (model_line(mover->model, location)->head.is_dirty)
            mover->request->awaited |= LOCATION_BIT(location);
    mover->model->value_read = mover->request->awaited;
    mover->request->phase = PHASE_FLUSHING;
    if (!mover->request->awaited)
        retire(mover);
}

static void drain(struct model *model, unsigned location)
{
    struct line_head *head = &model_edit_line(model, location)->head;
    head->memory = head->gl2;
    head->is_dirty = false;
    for (unsigned t = 0; t < model->test->thread_count; t++)
        for (unsigned i = model_thread(model, t)->count; i-- > 0;) {
            const struct request *request = &model_thread(model, t)->requests[i];
            if (request->phase != PHASE_FLUSHING || !(request->awaited & LOCATION_BIT(location)))
                continue;
            if (request->awaited == LOCATION_BIT(location))
                model_retire(model, t, i);
            else
                model_edit_thread(model, t)->requests[i].awaited &= ~LOCATION_BIT(location);
        }
}

/* Finishes the requests to data that hold the thread. */
static void complete_data(struct model *model, unsigned thread)
{
    struct thread_state *state = model->thread_drafts[thread];
    uint8_t holds[MAX_REQUESTS];
    unsigned count = state->count;
    for (unsigned i = 0; i < count; i++)
        holds[i] = request_holds(model, thread, i);
    for (unsigned i = count; i-- > 0;)
        if (holds[i] == HOLDS_UNTIL_DONE)
            model_retire(model, thread, i);
        else if (holds[i] == HOLDS_UNTIL_ENTERED)
            state->requests[i].phase = PHASE_QUEUED;
}

/* Returns how many requests that takes off the list. */
static unsigned push_data_ahead(struct model *model, unsigned thread, unsigned index)
{
    struct thread_state *state = model->thread_drafts[thread];
    struct request request = state->requests[index];
    unsigned retired = 0;
    for (unsigned i = index; i-- > 0;) {
        if (!is_pushed_ahead(model, thread, &state->requests[i], &request))
            continue;
        bool is_done = push_completes(model, &request);
        if (is_done)
            model_retire(model, thread, i);
        else
            state->requests[i].phase = PHASE_QUEUED;
        retired += is_done;
    }
    return retired;
}

static void move_request(struct model *model, struct move move)
{
    struct thread_state *state = model_edit_thread(model, move.thread);
    if (model->is_kernel && move.kind != MOVE_COMPLETE)
        move.request -= push_data_ahead(model, move.thread, move.request);
    struct mover mover = {
        model,        move.thread,
        move.request, &model->test->threads[move.thread],
        state,        &state->requests[move.request],
    };
    if (move.kind == MOVE_PERFORM && mover.request->returns &&
        place_is_in_grid_barrier(mover.request->transfer->pieces[0].place))
        pass_grid_barrier(&mover);
    switch (move.kind) {
    case MOVE_ENTER:
        enter(&mover);
        break;
    case MOVE_HIT:
        hit(&mover, move.choice);
        break;
    case MOVE_FORWARD:
        answer_nearby(&mover, forwarded_value(model, move.choice, mover.request->location));
        break;
    case MOVE_PERFORM:
        perform(&mover, move.choice);
        break;
    case MOVE_COMPLETE:
        complete_data(model, move.thread);
        break;
    case MOVE_FLUSH:
        start_flush(&mover);
        break;
    default:
        if (request_is_access(mover.request))
            execute_access(&mover, move.choice);
        else if (mover.request->kind == REQUEST_BARRIER)
            barrier_request_execute(model, move.thread, mover.request);
        else
            invalidate(&mover);
        retire(&mover);
    }
}

static void resume(struct model *model, unsigned thread)
{
    model_edit_thread(model, thread);
    model->resumed_threads = 1U << thread;
}

static void commit_line(struct model *model, unsigned location)
{
    struct line_state *line = &model->line_drafts[location];
    if ((line->head.value_count || line->head.has_unseen) && !model->test->locations[location].in_lds) {
        if (model->reductions & REDUCTION_STALE)
            model_forget_unread(model, location, line);
        line_trim(line, model->slot_count);
    }
    model->drafted[location] = line_store(line, model->slot_count, &model->core->lines);
    model->state[model->test->thread_count + location] = model->drafted[location];
}

static bool model_commit(struct model *model)
{
    model->eager_events = 0;
    while (model->unsettled_threads && !model->obstacle.kind)
        model_settle(model, __builtin_ctz(model->unsettled_threads));
    if (model->obstacle.kind)
        return false;
    FOR_EACH_BIT(t, model->edited_threads) {
        const struct thread_state *draft = model->thread_drafts[t];
        model->state[t] = intern(&model->core->thread_states, draft, thread_state_size(draft->count));
    }
    model->edited_threads = 0;
    FOR_EACH_BIT(location, model->edited_lines)
        commit_line(model, location);
    model->edited_lines = 0;
    if (model->is_kernel && (model->reductions & REDUCTION_STALE))
        data_forget_unread(model);
    if (model->options->expected.differences && model_is_final(model))
        model_check_results(model);
    return !model->obstacle.kind;
}

bool model_start(struct model *model)
{
    const struct litmus_test *test = model->test;
    memset(model->state, 0, sizeof model->state);
    model->resumed_threads = 0;
    model->edited_lines = 0;
    model->obstacle = (struct obstacle){0};
    for (unsigned t = 0; t < test->thread_count; t++) {
        *model->thread_drafts[t] = (struct thread_state){.node = model->starts[t]};
        model->edited_threads |= 1u << t;
    }
    model->unsettled_threads = model->edited_threads;
    for (unsigned i = 0; i < test->location_count; i++) {
        const struct location *location = &test->locations[i];
        struct line_state *line = &model->line_drafts[i];
        line->head = (struct line_head){location->initial, location->initial};
        memset(line->stale, 0, sizeof line->stale);
        memset(line->unseen, 0, sizeof line->unseen);
        while (location->in_lds && line->head.value_count < test->workgroup_count)
            line->values[line->head.value_count++] = location->initial;
        model->edited_lines |= LOCATION_BIT(i);
    }
    return model_commit(model);
}

bool model_step(struct model *model, const uint32_t *state, struct move move)
{
    model_load(model, state);
    if (move.kind == MOVE_DRAIN)
        drain(model, move.choice);
    else if (move.kind == MOVE_REFRESH)
        refresh(model, move.choice);
    else if (move.kind == MOVE_RESUME)
        resume(model, move.thread);
    else
        move_request(model, move);
    return model_commit(model);
}

bool model_step_on(struct model *model, struct move move)
{
    uint32_t state[MAX_STATE_WORDS];
    return model_step(model, memcpy(state, model->state, model->state_words * sizeof *state), move);
}
