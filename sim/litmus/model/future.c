#include "sim/litmus/model/future.h"

bool request_may_hit(const struct model *model, const struct request *request, enum cache_level level)
{
    enum path path = level == CACHE_SCALAR ? PATH_SCALAR : PATH_VECTOR;
    if (request->path != path || !request_reads(request) || !request_uses(request, level))
        return false;
    if (level != CACHE_GL1)
        return request->phase == PHASE_ISSUED;
    return request->kind == REQUEST_LOAD && !(model->switches & SWITCH_GL1_BUFFER);
}

static struct location_use joined(struct location_use a, struct location_use b)
{
    return (struct location_use){a.reads | b.reads, a.writes | b.writes, a.cached | b.cached,
                                 a.queues | b.queues};
}

static struct request_footprints of_cache_operation(const struct model *model, unsigned thread,
                                                    const struct request *request)
{
    struct location_use entering = {0}, flushing = {0};
    bool leaves_cu = request_uses(request, CACHE_GL0);
    uint64_t in_gl2 = request_uses(request, CACHE_GL2) ? model->fine : 0;
    if (request_invalidates(request) && request->caches) {
        entering.reads = entering.cached = model->cached_by[model->test->threads[thread].workgroup];
        entering.writes = in_gl2;
    }
    if (request_writes_back(request) && leaves_cu) {
        entering.queues = UINT64_MAX;
        flushing.reads = in_gl2;
    }
    if (request->phase == PHASE_ISSUED)
        return (struct request_footprints){entering, joined(entering, flushing)};
    return (struct request_footprints){flushing, flushing};
}

static struct request_footprints of_access(const struct model *model, const struct request *request,
                                           uint64_t locations)
{
    struct location_use effect = {.reads = locations, .writes = request_writes(request) ? locations : 0};
    if (request->path != PATH_VECTOR) {
        effect.cached = request_may_hit(model, request, CACHE_SCALAR) ? locations : 0;
        return (struct request_footprints){effect, effect};
    }
    if (request->kind == REQUEST_LOAD && request_uses(request, CACHE_GL1))
        effect.cached = locations;
    if (request->phase != PHASE_ISSUED)
        return (struct request_footprints){effect, effect};
    struct location_use entering = {.queues = locations};
    if (request_may_hit(model, request, CACHE_GL0))
        entering.reads = entering.cached = locations;
    return (struct request_footprints){entering, joined(entering, effect)};
}

struct request_footprints request_footprints(const struct model *model, unsigned thread,
                                             const struct request *request, uint64_t locations)
{
    struct request_footprints footprints = request_is_access(request)
                                               ? of_access(model, request, locations)
                                               : of_cache_operation(model, thread, request);
    /* Any of several scalar operations can release a KMcnt wait above 0, so they are all tried together. */
    if (request->path == PATH_SCALAR && model->controls[thread].largest_wait[COUNTER_KM])
        footprints.next.cached = footprints.all.cached = UINT64_MAX;
    return footprints;
}

/* A GL0 is refilled from GL1, so whatever may hit in GL0 keeps GL1's stale lines alive too. */
static bool depends_on_cache(const struct model *model, const struct request *request, enum cache_level level)
{
    return request_may_hit(model, request, level) ||
           (level == CACHE_GL1 && !(model->switches & SWITCH_GL1_BUFFER) &&
            request_may_hit(model, request, CACHE_GL0));
}

static void survey_sites(struct model *model)
{
    const struct litmus_test *test = model->test;
    uint64_t on_host = 0;
    memset(model->cached_by, 0, sizeof model->cached_by);
    for (unsigned t = 0; t < test->thread_count; t++) {
        const struct access_site *sites = model->controls[t].sites;
        for (uint32_t i = 0; i < test->threads[t].program->statement_count; i++) {
            on_host |= test->threads[t].is_host ? sites[i].locations : 0;
            for (enum cache_level level = 0; sites[i].locations && level < CACHE_GL2; level++)
                if (request_may_hit(model, &sites[i].request, level))
                    model->cached_by[test->threads[t].workgroup] |= sites[i].locations;
        }
    }
    model->incoherent = model->fine = 0;
    for (unsigned i = 0; i < test->location_count; i++) {
        const struct location *location = &test->locations[i];
        if (location->in_lds || location->kind == MEMORY_COHERENT ||
            ((model->reductions & REDUCTION_MEMORY) && !(on_host & LOCATION_BIT(i))))
            continue;
        model->incoherent |= LOCATION_BIT(i);
        if (!cache_answers(test->system, CACHE_GL2, location->kind, SCOPE_SYS))
            model->fine |= LOCATION_BIT(i);
    }
}

static bool invalidates_first(const struct model *model, const struct control *control, uint32_t statement,
                              bool does_from_next)
{
    const struct access_site *site = &control->sites[statement];
    if (!site->is_request)
        return does_from_next &&
               !action_transfers_control(
                   control->thread->program->statements[statement].instruction->opcode->action);
    if (site->request.path == PATH_VECTOR && request_invalidates(&site->request) &&
        request_uses(&site->request, CACHE_GL1))
        return true;
    return does_from_next && !request_may_hit(model, &site->request, CACHE_GL0) &&
           !request_may_hit(model, &site->request, CACHE_GL1);
}

void model_plan(struct model *model)
{
    survey_sites(model);
    for (unsigned t = 0; t < model->test->thread_count; t++) {
        struct control *control = &model->controls[t];
        uint32_t count = control->thread->program->statement_count;
        struct future future = {0};
        model->futures[t][count] = future;
        for (uint32_t i = count; i-- > 0;) {
            const struct access_site *site = &control->sites[i];
            if (site->is_request) {
                struct location_use all = request_footprints(model, t, &site->request, site->locations).all;
                future.footprint = joined(future.footprint, all);
                for (enum cache_level level = 0; level < CACHE_GL2; level++)
                    if (depends_on_cache(model, &site->request, level))
                        future.reads_from[level] |= site->locations;
            }
            future.invalidates_first = invalidates_first(model, control, i, future.invalidates_first);
            model->futures[t][i] = future;
        }
        control->found_site = false;
    }
}

const struct future *model_future(const struct model *model, unsigned thread)
{
    const struct control *control = &model->controls[thread];
    uint32_t statement = control_statement(control, model_thread(model, thread)->node);
    return &model->futures[thread][control->earliest[statement]];
}

static bool may_read_from(const struct model *model, unsigned thread, unsigned location,
                          enum cache_level level)
{
    const struct thread_state *state = model_thread(model, thread);
    uint32_t statement = control_statement(&model->controls[thread], state->node);
    bool is_emptied = level != CACHE_SCALAR && model->futures[thread][statement].invalidates_first;
    if (!is_emptied && (model_future(model, thread)->reads_from[level] & LOCATION_BIT(location)))
        return true;
    for (unsigned i = 0; i < state->count; i++)
        if (state->requests[i].location == location && depends_on_cache(model, &state->requests[i], level))
            return true;
    return false;
}

void model_forget_unread(const struct model *model, unsigned location, struct line_state *line)
{
    uint8_t kept[sizeof line->stale];
    memset(kept, 0, model->slot_count);
    for (unsigned t = 0; t < model->test->thread_count; t++)
        for (enum cache_level level = 0; level < CACHE_GL2; level++) {
            unsigned slot = cache_slot(&model->test->threads[t], level);
            if ((model->futures[t][0].reads_from[level] & LOCATION_BIT(location)) &&
                may_read_from(model, t, location, level))
                kept[slot] = line->stale[slot];
        }
    memcpy(line->stale, kept, model->slot_count);
}
