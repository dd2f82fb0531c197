#include "sim/litmus/model/issue.h"

#include "sim/litmus/model/barriers.h"
#include "sim/litmus/model/kernel/data.h"
#include "sim/litmus/model/kernel/races.h"

/* Events in a row, beyond which a thread is taken to loop without ever depending on memory. */
enum { MAX_EAGER_EVENTS = 200000 };

static void record(struct model *model, struct happening happening)
{
    if (G_UNLIKELY(model->happenings))
        g_array_append_val(model->happenings, happening);
}

void model_retire(struct model *model, unsigned thread, unsigned request)
{
    struct thread_state *state = model_edit_thread(model, thread);
    g_assert(request < state->count);
    if (state->requests[request].is_data)
        data_note_write(model, thread, &state->requests[request]);
    state->count--;
    memmove(&state->requests[request], &state->requests[request + 1],
            (state->count - request) * sizeof *state->requests);
    record(model, (struct happening){HAPPENING_RETIRE, thread, .request = request});
}

/* Whether the request is the oldest of more than `allowed` operations on its counter. */
static bool is_oldest_beyond(const struct thread_state *state, unsigned index, unsigned allowed)
{
    unsigned count = 1, counter = state->requests[index].counter;
    for (unsigned i = 0; i < state->count; i++)
        if (state->requests[i].counter == counter) {
            if (i < index)
                return false;
            count += i > index && state->requests[i].part == 0;
        }
    return count > allowed;
}

static enum hold_kind holds(const struct model *model, unsigned thread, const struct thread_state *state,
                            const struct thread_event *event, unsigned index)
{
    const struct request *request = &state->requests[index];
    unsigned counter = request->counter;
    if (event->kind == EVENT_WAIT) {
        bool is_awaited =
            counter_keeps_order(counter)
                ? request->age >= event->wait[counter]
                : counter == COUNTER_KM &&
                      (event->wait[counter] == 0 || (event->wait[counter] != WAIT_NONE &&
                                                     is_oldest_beyond(state, index, event->wait[counter])));
        if (is_awaited)
            return HOLDS_UNTIL_DONE;
        return event->awaits_entry && request->path == PATH_VECTOR && request->phase == PHASE_ISSUED
                   ? HOLDS_UNTIL_ENTERED
                   : HOLDS_NOT;
    }
    if (event->kind != EVENT_REQUEST)
        return event->kind == EVENT_END && model->is_kernel && !request_is_acknowledged(request)
                   ? HOLDS_UNTIL_DONE
                   : HOLDS_NOT;
    /* Issue stalls at a counter's limit, which also keeps a loop that never waits finite. */
    unsigned limit = counter == event->requests->counter && counter != UNCOUNTED
                         ? model->automata[thread]->counter_limits[counter]
                         : UINT_MAX;
    return state->count >= limit && is_oldest_beyond(state, index, limit - 1) ? HOLDS_UNTIL_DONE : HOLDS_NOT;
}

static int request_holding(const struct model *model, unsigned thread, const struct thread_state *state,
                           const struct thread_event *event)
{
    int found = -1;
    for (unsigned i = 0; i < state->count; i++)
        if (holds(model, thread, state, event, i)) {
            if (!state->requests[i].is_data)
                return (int)i;
            found = found < 0 ? (int)i : found;
        }
    return found;
}

enum hold_kind request_holds(const struct model *model, unsigned thread, unsigned request)
{
    const struct thread_state *state = model_thread(model, thread);
    if (model_is_held(model, thread))
        return request + 1 == state->count ? HOLDS_UNTIL_DONE : HOLDS_NOT;
    return holds(model, thread, state, model_next_event(model, thread), request);
}

int request_holding_thread(const struct model *model, unsigned thread)
{
    const struct thread_state *state = model_thread(model, thread);
    if (state->count == 0 || model_is_held(model, thread))
        return state->count - 1;
    return request_holding(model, thread, state, model_next_event(model, thread));
}

int request_holding_write_back(const struct model *model, const struct thread_state *state, unsigned request)
{
    for (unsigned i = 0; i < request && !(model->switches & SWITCH_WB_EARLY); i++)
        if (request_reads(&state->requests[i]) && !state->requests[i].is_data &&
            state->requests[i].path != PATH_SCALAR && !request_is_copy(&state->requests[i]))
            return (int)i;
    return -1;
}

static void give_up(struct model *model, unsigned thread, uint32_t statement, const char *why)
{
    model_obstruct(model, (struct obstacle){OBSTACLE_UNDECIDED, thread, statement, why});
}

static void finish_write_backs(struct model *model, unsigned thread, const struct thread_state *state)
{
    for (unsigned i = state->count; i-- > 0;) {
        const struct request *request = &state->requests[i];
        if (request_writes_back(request) && request->phase == PHASE_QUEUED && !request->awaited &&
            !write_back_flushes(model, request) && request_holding_write_back(model, state, i) < 0)
            model_retire(model, thread, i);
    }
}

static void count_event(const struct automaton *automaton, struct thread_state *state,
                        const struct thread_event *event)
{
    for (struct request *request = state->requests; request < state->requests + state->count; request++)
        if (counter_keeps_order(request->counter))
            request->age = MIN(request->age + event->counted[request->counter],
                               automaton->largest_wait[request->counter]);
}

/* Tells the kernel's `sharing` what the event touches. A twin could do the same. */
static void record_sharing(struct model *model, unsigned thread, struct thread_event *event)
{
    static const unsigned flags[PRIVATE_USE_COUNT] = {[PRIVATE_WRITE] = USE_WRITES,
                                                      [PRIVATE_UNORDERED_READ] = USE_UNORDERED,
                                                      [PRIVATE_UNORDERED_WRITE] =
                                                          USE_UNORDERED | USE_WRITES | USE_SINGLE};
    struct surroundings *surroundings = &model->core->surroundings;
    uint32_t threads = model->twins[thread];
    if ((__atomic_load_n(&event->recorded_for, __ATOMIC_RELAXED) & threads) == threads)
        return;
    pthread_mutex_lock(&surroundings->lock);
    for (unsigned use = 0; use < PRIVATE_USE_COUNT; use++)
        sharing_record(&surroundings->sharing, event->touched[use], threads, flags[use]);
    if (event->accessed && event->request_count) {
        const struct request *request = &event->requests[event->request_count - 1];
        bool is_wide = request->transfer->lane_bytes == sizeof(uint64_t) &&
                       request->transfer->pieces[0].place % sizeof(uint64_t) == 0;
        sharing_record(&surroundings->sharing, event->accessed, threads,
                       USE_SINGLE | (request_writes(request) ? USE_WRITES : 0) |
                           (request->path == PATH_SCALAR ? USE_UNORDERED : 0) | (is_wide ? USE_WIDE : 0));
    }
    __atomic_fetch_or(&event->recorded_for, threads, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&surroundings->lock);
}

/* Puts it at `index` in the thread's list. */
static inline void issue_request(struct model *model, unsigned thread, const struct request *request,
                                 unsigned index)
{
    struct thread_state *state = model->thread_drafts[thread];
    if (state->count == MAX_REQUESTS) {
        give_up(model, thread, request->statement, "has too many operations outstanding");
        return;
    }
    if (model->is_kernel && request_is_access(request))
        races_check_issue(model, thread, request);
    uint64_t found[MAX_PIECES];
    if (request->is_data)
        data_issue(model, thread, request, found);
    if (index < state->count)
        memmove(&state->requests[index + 1], &state->requests[index],
                (state->count - index) * sizeof *request);
    state->requests[index] = *request;
    state->count++;
    if (request->is_data && request->transfer->then)
        model_copy_on(model, thread, index, found);
}

void model_copy_on(struct model *model, unsigned thread, unsigned request, const uint64_t *found)
{
    struct request write =
        automaton_copy_on(model->automata[thread], &model_thread(model, thread)->requests[request], found);
    record(model, (struct happening){HAPPENING_COPY_ON, thread, .request = request});
    issue_request(model, thread, &write, request + 1);
}

static bool can_take(const struct model *model, unsigned thread, const struct thread_state *state,
                     const struct thread_event *event)
{
    if (event->kind == EVENT_PAUSE)
        return model->resumed_threads >> thread & 1;
    if (event->kind == EVENT_BARRIER_WAIT)
        return state->releases;
    return event->kind != EVENT_END && request_holding(model, thread, state, event) < 0;
}

static void take_event(struct model *model, unsigned thread, struct thread_state *state,
                       struct thread_event *event)
{
    static const enum obstacle_kind obstacles[] = {
        [EVENT_TRAP] = OBSTACLE_TRAP, [EVENT_STRAY] = OBSTACLE_STRAY, [EVENT_UNDECIDED] = OBSTACLE_UNDECIDED};
    if (model->is_kernel)
        record_sharing(model, thread, event);
    if (event->kind > EVENT_END)
        model_obstruct(model,
                       (struct obstacle){obstacles[event->kind], thread, event->statement, event->why});
    else if (++model->eager_events > MAX_EAGER_EVENTS)
        give_up(model, thread, event->statement, "loops here without waiting for memory, and may never stop");
    else if (state->signals + state->releases == UINT8_MAX)
        give_up(model, thread, event->statement, "has too many barrier signals outstanding");
    bool only_computes = event->kind == EVENT_COMPUTE || event->kind == EVENT_PAUSE || model->obstacle.kind;
    record(model, (struct happening){only_computes          ? HAPPENING_COMPUTE
                                     : event->request_count ? HAPPENING_ISSUE
                                                            : HAPPENING_PASS,
                                     thread, event, state->node});
    if (model->obstacle.kind)
        return;
    count_event(model->automata[thread], state, event);
    state->node = event->next;
    for (unsigned i = 0; i < event->request_count; i++)
        issue_request(model, thread, &event->requests[i], state->count);
    state->releases -= event->kind == EVENT_BARRIER_WAIT;
    if (event->kind == EVENT_SIGNAL)
        barrier_signal_workgroup(model, thread, event->statement);
    model->resumed_threads = 0;
}

void model_settle(struct model *model, unsigned thread)
{
    struct thread_state *state = model_edit_thread(model, thread);
    finish_write_backs(model, thread, state);
    while (!model->obstacle.kind && !model_is_held(model, thread)) {
        struct thread_event *event = automaton_event(model->automata[thread], state->node);
        if (!can_take(model, thread, state, event))
            break;
        take_event(model, thread, state, event);
    }
    model->unsettled_threads &= ~(1U << thread);
    if (state->signals || model_has_mates(model, thread))
        model_complete_barriers(model, thread);
}
