#include "sim/litmus/model/issue.h"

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
    state->count--;
    memmove(&state->requests[request], &state->requests[request + 1],
            (state->count - request) * sizeof *state->requests);
    record(model, (struct happening){HAPPENING_RETIRE, thread, .request = request});
}

/* The oldest request on the counter if there are more than `allowed`, or -1. */
static int oldest_beyond(const struct thread_state *state, unsigned counter, unsigned allowed)
{
    unsigned count = 0;
    int oldest = -1;
    for (unsigned i = state->count; i-- > 0;)
        if (state->requests[i].counter == counter) {
            count++;
            oldest = (int)i;
        }
    return count > allowed ? oldest : -1;
}

static int request_holding(const struct control *control, const struct thread_state *state,
                           const struct thread_event *event)
{
    if (event->kind == EVENT_REQUEST) {
        /* Issue stalls at a counter's limit, which also keeps a loop that never waits finite. */
        unsigned counter = event->request.counter;
        bool may_be_full = state->count >= control->counter_limits[counter];
        return may_be_full ? oldest_beyond(state, counter, control->counter_limits[counter] - 1) : -1;
    }
    if (event->kind != EVENT_WAIT)
        return -1;
    for (unsigned i = 0; i < state->count; i++) {
        const struct request *request = &state->requests[i];
        if (request->counter < COUNTER_KM && request->age >= event->wait[request->counter])
            return (int)i;
    }
    return event->wait[COUNTER_KM] == WAIT_NONE ? -1
                                                : oldest_beyond(state, COUNTER_KM, event->wait[COUNTER_KM]);
}

int request_holding_thread(const struct model *model, unsigned thread)
{
    const struct thread_state *state = model_thread(model, thread);
    if (model->test->threads[thread].is_host)
        return state->count ? 0 : -1;
    return request_holding(&model->controls[thread], state, model_next_event(model, thread));
}

int request_holding_write_back(const struct model *model, const struct thread_state *state, unsigned request)
{
    for (unsigned i = 0; i < request && !(model->switches & SWITCH_WB_EARLY); i++)
        if (request_reads(&state->requests[i]) && state->requests[i].path != PATH_SCALAR)
            return (int)i;
    return -1;
}

/* A wave that has ended no longer takes part. */
int thread_holding_barrier(const struct model *model, unsigned thread)
{
    FOR_EACH_BIT(peer, model->peers[thread])
        if (!model_thread(model, peer)->signals && !model_has_ended(model, peer))
            return (int)peer;
    return -1;
}

static void give_up(struct model *model, unsigned thread, const struct thread_event *event, const char *why)
{
    model_obstruct(model, (struct obstacle){OBSTACLE_UNDECIDED, thread, event->statement, why});
}

static bool is_signalled(const struct model *model, unsigned thread)
{
    FOR_EACH_BIT(peer, model->peers[thread])
        if (model_thread(model, peer)->signals)
            return true;
    return false;
}

static void complete_barriers(struct model *model, unsigned thread)
{
    while (is_signalled(model, thread) && thread_holding_barrier(model, thread) < 0)
        FOR_EACH_BIT(peer, model->peers[thread]) {
            struct thread_state *state = model_edit_thread(model, peer);
            state->releases += state->signals > 0;
            state->signals -= state->signals > 0;
        }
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

static void count_event(const struct control *control, struct thread_state *state, unsigned counted)
{
    for (unsigned i = 0; counted && i < state->count; i++) {
        struct request *request = &state->requests[i];
        if (request->counter < COUNTER_KM && (counted >> request->counter & 1) &&
            request->age < control->largest_wait[request->counter])
            request->age++;
    }
}

/* Returns whether the thread got past the event. */
static bool take_event(struct model *model, unsigned thread, struct thread_state *state,
                       const struct thread_event *event)
{
    if (event->kind > EVENT_END) {
        enum obstacle_kind kind = event->kind == EVENT_STRAY ? OBSTACLE_STRAY : OBSTACLE_UNDECIDED;
        model_obstruct(model, (struct obstacle){kind, thread, event->statement, event->why});
        return false;
    }
    if (event->kind == EVENT_END || (event->kind == EVENT_BARRIER_WAIT && !state->releases) ||
        request_holding(&model->controls[thread], state, event) >= 0)
        return false;
    if (state->count == MAX_REQUESTS || state->signals + state->releases == UINT8_MAX) {
        give_up(model, thread, event, "has too many operations or barrier signals outstanding");
        return false;
    }
    count_event(&model->controls[thread], state, event->counted);
    state->node = event->next;
    if (event->kind == EVENT_REQUEST)
        state->requests[state->count++] = event->request;
    if (event->kind != EVENT_COMPUTE)
        record(model, (struct happening){event->kind == EVENT_REQUEST ? HAPPENING_ISSUE : HAPPENING_PASS,
                                         thread, event});
    state->releases -= event->kind == EVENT_BARRIER_WAIT;
    state->signals += event->kind == EVENT_SIGNAL;
    return true;
}

void model_settle(struct model *model, unsigned thread)
{
    struct control *control = &model->controls[thread];
    struct thread_state *state = model_edit_thread(model, thread);
    finish_write_backs(model, thread, state);
    while (!model_is_held(model, thread)) {
        const struct thread_event *event = control_event(control, state->node);
        if (control->found_site)
            model_obstruct(model, (struct obstacle){OBSTACLE_NEW_SITE});
        if (++model->eager_events > MAX_EAGER_EVENTS)
            give_up(model, thread, event, "loops here without waiting for memory, and may never stop");
        if (model->obstacle.kind || !take_event(model, thread, state, event))
            break;
    }
    model->unsettled_threads &= ~(1u << thread);
    complete_barriers(model, thread);
}
