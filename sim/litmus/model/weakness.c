#include "sim/litmus/model/weakness.h"

#include "sim/litmus/model/order.h"
#include "sim/litmus/model/reductions/waiting.h"

static struct weakness misses_held_store(struct model *model, unsigned thread, unsigned location)
{
    const struct line_state *line = model_line(model, location);
    for (unsigned i = 0; i < line->head.queue_length; i++) {
        unsigned owner = line->queue[i].thread;
        if (!entry_writes(line->queue[i]) || (model->mates[thread] >> owner & 1))
            continue;
        const struct request *store =
            &model_thread(model, owner)->requests[request_at_position(model, location, i)];
        if (request_is_acknowledged(store))
            return (struct weakness){WEAK_HELD, .other_thread = owner, .other = *store};
    }
    return (struct weakness){0};
}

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

    struct weakness held =
        model->holds_stores ? misses_held_store(model, move.thread, request->location) : (struct weakness){0};
    if (held.kind && !move.choice)
        return held;
    const struct line_head *head = &model_line(model, request->location)->head;
    bool differs = (model->incoherent & LOCATION_BIT(request->location)) && head->gl2 != head->memory;
    if (request->path == PATH_HOST)
        return (struct weakness){differs && head->is_dirty ? WEAK_UNDRAINED : WEAK_NONE, CACHE_GL2,
                                 head->gl2};
    if (move.choice) {
        enum cache_level level =
            move.kind == MOVE_HIT && !model->holds_stores ? CACHE_GL0 : level_read_last(model, request);
        return (struct weakness){WEAK_STALE, level, engine_value(model, move.thread, request->location, 0)};
    }
    bool reads_gl2 = request_reads(request) && request->phase != PHASE_WRITING &&
                     (request->path == PATH_SCALAR || !request_is_far(model, request));
    if (reads_gl2 && differs && !head->is_dirty)
        return (struct weakness){WEAK_STALE, CACHE_GL2, head->memory};
    return (struct weakness){move.kind == MOVE_HIT && request->kind == REQUEST_ATOMIC && !model->holds_stores
                                 ? WEAK_LOCAL_ATOMIC
                                 : WEAK_NONE};
}

static bool is_in_flight(const struct model *model, const struct request *request)
{
    return request_is_access(request) && request->phase != PHASE_FLUSHING &&
           !(model->holds_stores && request_is_acknowledged(request));
}

/* It goes by the order of the text, which for a loop is only a guess. That decides no more than what a step
 * is called. */
static struct weakness passes_barrier(const struct model *model, unsigned thread,
                                      const struct request *request, uint32_t data_threads)
{
    FOR_EACH_BIT(peer, model->peers[thread] & ~(1u << thread)) {
        const struct thread_state *state = model_thread(model, peer);
        for (const struct request *other = state->requests; other < state->requests + state->count; other++)
            if (is_in_flight(model, other) && (!other->is_data || (data_threads >> peer & 1)) &&
                model->automata[peer]->sites[other->statement].signals_before <
                    model->automata[thread]->sites[request->statement].waits_before)
                return (struct weakness){WEAK_PAST_BARRIER, .other_thread = peer, .other = *other};
    }
    return (struct weakness){0};
}

/* What it is called if the request's step passes an older one of its wave. */
static enum weakness_kind passing(const struct model *model, struct move move, const struct request *request,
                                  const struct request *older)
{
    if (!request_is_access(older)) {
        bool is_passed = older->is_passable ||
                         (model->holds_stores && write_back_waits(model, older) && request_writes(request));
        return is_passed && request_is_access(request) && request->path == PATH_VECTOR ? WEAK_OVERTAKES
                                                                                       : WEAK_NONE;
    }
    if (!is_in_flight(model, older) ||
        (older->statement == request->statement && (older->part < request->part || request_is_copy(request))))
        return WEAK_NONE;
    if (push_completes(model, request) && is_pushed_ahead(model, move.thread, older, request))
        return WEAK_NONE;
    if (request_is_access(request))
        return move.kind != MOVE_FORWARD || older->location != request->location ? WEAK_OVERTAKES : WEAK_NONE;
    if (request_invalidates(request) && request_reads(older))
        return WEAK_EARLY_INVALIDATE;
    bool misses = model->holds_stores && write_back_waits(model, request) && request_writes(older) &&
                  older->path == PATH_VECTOR && older->phase == PHASE_ISSUED;
    return misses ? WEAK_EARLY_WRITE_BACK : WEAK_NONE;
}

struct weakness weakness_of_order(const struct model *model, struct move move, uint32_t data_threads)
{
    if (move.kind >= MOVE_COMPLETE)
        return (struct weakness){0};
    const struct request *requests = model_thread(model, move.thread)->requests,
                         *request = &requests[move.request];
    /* An access takes effect once: where gfx1250 holds a store, as it enters. */
    if (request_is_access(request) &&
        (request_is_near(model, request) ? move.kind == MOVE_PERFORM : move.kind == MOVE_ENTER))
        return (struct weakness){0};
    for (const struct request *other = requests; other < request; other++) {
        enum weakness_kind kind = passing(model, move, request, other);
        if (kind && (!other->is_data || (data_threads >> move.thread & 1)))
            return (struct weakness){kind, .other_thread = move.thread, .other = *other};
    }
    return request_is_access(request) ? passes_barrier(model, move.thread, request, data_threads)
                                      : (struct weakness){0};
}
