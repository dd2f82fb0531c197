#include "sim/litmus/model/reductions/waiting.h"

#include "sim/litmus/model/future.h"

unsigned oldest_age(struct model *model, unsigned thread, const struct request *request,
                    enum cache_level level)
{
    return request_may_hit(model, request, level) ? engine_oldest_age(model, thread, request->location, level)
                                                  : 0;
}

static bool may_be_stale(const struct model *model, unsigned location)
{
    const struct line_head *head = model_head(model, location);
    return (head->value_count || head->has_unseen) && !(model->lds_homes & LOCATION_BIT(location));
}

bool location_is_stale(struct model *model, unsigned location, unsigned thread,
                       const struct request *invalidate)
{
    if (!may_be_stale(model, location))
        return false;
    if (request_uses(invalidate, CACHE_SCALAR))
        return engine_oldest_age(model, thread, location, CACHE_SCALAR);
    unsigned in_gl0 = engine_oldest_age(model, thread, location, CACHE_GL0);
    unsigned in_gl1 =
        model->switches & SWITCH_GL1_BUFFER ? 0 : engine_oldest_age(model, thread, location, CACHE_GL1);
    return request_uses(invalidate, CACHE_GL1) ? in_gl0 || in_gl1
                                               : request_uses(invalidate, CACHE_GL0) && in_gl0 != in_gl1;
}

/* Another wave's poll may depend on the invalidates of this one's. */
static bool others_need_invalidates(struct model *model, unsigned thread)
{
    for (unsigned location = 0; location < model->test->location_count && model_has_mates(model, thread);
         location++)
        FOR_EACH_BIT(peer, may_be_stale(model, location) ? model->peers[thread] : 0)
            for (enum cache_level level = 0; level < CACHE_GL2; level++)
                if (engine_oldest_age(model, peer, location, level))
                    return true;
    return false;
}

enum gain read_gain(struct model *model, unsigned thread, unsigned request, unsigned age)
{
    const struct thread_state *state = model_thread(model, thread);
    const struct request *read = &state->requests[request];
    if (!model->has_loop || !read->returns || read->is_data || read->phase > PHASE_QUEUED ||
        (model->incoherent & LOCATION_BIT(read->location)))
        return GAIN_SOME;
    uint64_t value = read->path == PATH_LDS
                         ? model_line(model, read->location)->values[model->test->threads[thread].workgroup]
                         : engine_value(model, thread, read->location, age);
    uint64_t found[MAX_PIECES];
    if (model_perform(model, read->transfer, value, found) != value)
        return GAIN_SOME;
    struct automaton *automaton = model->automata[thread];
    struct reply *reply = automaton_reply(automaton, state->node, read->transfer, found);
    if (model->max_trips && reply->repeats >= model->max_trips)
        return GAIN_BEYOND_BOUND;
    /* With a host, a trip's cache operations reach GL2, which any thread may depend on. */
    if (!(model->reductions & REDUCTION_POLLS) || model->incoherent)
        return GAIN_SOME;
    for (const struct request *other = state->requests; other < state->requests + state->count; other++)
        if (other < read ? other->returns && !other->is_data && !request_is_acknowledged(other)
                         : other > read && request_is_access(other))
            return GAIN_SOME;
    enum trip trip = automaton_trip(automaton, reply);
    return trip == TRIP_FUTILE ||
                   (trip == TRIP_FUTILE_BUT_INVALIDATES && !others_need_invalidates(model, thread))
               ? GAIN_NONE
               : GAIN_SOME;
}

enum gain best_gain(struct model *model, unsigned thread, unsigned request, enum cache_level level)
{
    if (!model->has_loop)
        return GAIN_SOME;
    enum gain best = GAIN_NONE;
    unsigned oldest = oldest_age(model, thread, &model_thread(model, thread)->requests[request], level);
    for (unsigned age = 0; age <= oldest && best != GAIN_SOME; age++) {
        enum gain gain = read_gain(model, thread, request, age);
        best = MAX(best, gain);
    }
    return best;
}
