#include "sim/litmus/model/weakness.h"

struct weakness weakness_of_read(struct model *model, struct move move)
{
    if (move.kind == MOVE_ENTER || move.kind >= MOVE_COMPLETE)
        return (struct weakness){0};
    const struct request *request = &model_thread(model, move.thread)->requests[move.request];
    if (!request_is_access(request) || request->path == PATH_LDS)
        return (struct weakness){0};
    if (move.kind == MOVE_FORWARD)
        return (struct weakness){WEAK_FORWARDED, .other_thread = move.choice,
                                 .other = *youngest_write(model, move.choice, request->location)};

    const struct line_head *head = &model_line(model, request->location)->head;
    bool differs = (model->incoherent & LOCATION_BIT(request->location)) && head->gl2 != head->memory;
    if (request->path == PATH_HOST)
        return (struct weakness){differs && head->is_dirty ? WEAK_UNDRAINED : WEAK_NONE, CACHE_GL2,
                                 head->gl2};
    if (move.choice) {
        enum cache_level level = move.kind == MOVE_HIT       ? CACHE_GL0
                                 : move.kind == MOVE_PERFORM ? CACHE_GL1
                                                             : CACHE_SCALAR;
        return (struct weakness){WEAK_STALE, level, head->gl2};
    }
    bool reads_gl2 = request_reads(request) && request->phase != PHASE_WRITING &&
                     (request->path == PATH_SCALAR || !request_is_far(model, request));
    if (reads_gl2 && differs && !head->is_dirty)
        return (struct weakness){WEAK_STALE, CACHE_GL2, head->memory};
    return (struct weakness){move.kind == MOVE_HIT && request->kind == REQUEST_ATOMIC ? WEAK_LOCAL_ATOMIC
                                                                                      : WEAK_NONE};
}

static bool is_in_flight(const struct request *request)
{
    return request_is_access(request) && request->phase != PHASE_FLUSHING;
}

/* In the order of the text, which for a loop is only a guess. It decides no more than what a step is called.
 */
static unsigned count_before(const struct model *model, unsigned thread, uint32_t statement,
                             enum action action)
{
    const struct statement *statements = model->test->threads[thread].program->statements;
    unsigned count = 0;
    for (uint32_t i = 0; i < statement; i++)
        count += statements[i].instruction->opcode->action == action;
    return count;
}

static struct weakness passes_barrier(const struct model *model, unsigned thread,
                                      const struct request *request)
{
    FOR_EACH_BIT(peer, model->peers[thread] & ~(1u << thread)) {
        const struct thread_state *state = model_thread(model, peer);
        for (const struct request *other = state->requests; other < state->requests + state->count; other++)
            if (is_in_flight(other) &&
                count_before(model, peer, other->statement, ACTION_BARRIER_SIGNAL) <
                    count_before(model, thread, request->statement, ACTION_BARRIER_WAIT))
                return (struct weakness){WEAK_PAST_BARRIER, .other_thread = peer, .other = *other};
    }
    return (struct weakness){0};
}

struct weakness weakness_of_order(const struct model *model, struct move move)
{
    if (move.kind >= MOVE_COMPLETE)
        return (struct weakness){0};
    const struct request *requests = model_thread(model, move.thread)->requests,
                         *request = &requests[move.request];
    bool is_access = request_is_access(request);
    if (is_access ? move.kind == MOVE_ENTER : !request_invalidates(request))
        return (struct weakness){0};
    for (const struct request *other = requests; other < request; other++)
        if (is_in_flight(other) && (other->statement != request->statement || other->part >= request->part) &&
            (is_access ? move.kind != MOVE_FORWARD || other->location != request->location
                       : request_reads(other)))
            return (struct weakness){is_access ? WEAK_OVERTAKES : WEAK_EARLY_INVALIDATE,
                                     .other_thread = move.thread, .other = *other};
    return is_access ? passes_barrier(model, move.thread, request) : (struct weakness){0};
}
