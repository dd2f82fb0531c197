#include "sim/litmus/model/future.h"

#include "sim/litmus/model/barriers.h"
#include "sim/litmus/model/order.h"

enum { FUTURE_WORDS = sizeof(struct future) / sizeof(uint64_t) };

bool request_may_hit(const struct model *model, const struct request *request, enum cache_level level)
{
    enum path path = level == CACHE_SCALAR ? PATH_SCALAR : PATH_VECTOR;
    if (request->path != path || !request_reads(request) || !request_uses(request, level))
        return false;
    if (level != CACHE_GL1)
        return request->phase == PHASE_ISSUED;
    return (request->kind == REQUEST_LOAD || (model->holds_stores && request->phase == PHASE_ISSUED)) &&
           !(model->switches & SWITCH_GL1_BUFFER);
}

static struct request_uses of_other_operation(const struct model *model, const struct request *request)
{
    struct location_use entering = {0}, flushing = {0};
    uint64_t in_gl2 = request_uses(request, CACHE_GL2) ? model->fine : 0;
    if (request_invalidates(request))
        entering.writes = in_gl2;
    if (request->kind == REQUEST_BARRIER)
        entering.queues = barrier_request_uses(request);
    if (write_back_waits(model, request)) {
        entering.queues = UINT64_MAX;
        flushing.reads = in_gl2;
    }
    struct request_uses uses = {request->phase == PHASE_ISSUED ? entering : flushing, flushing};
    location_use_add(&uses.all, uses.next);
    return uses;
}

static struct request_uses of_access(const struct model *model, const struct request *request)
{
    uint64_t homes = request->transfer->homes;
    struct location_use effect = vector_access_use(request);
    if (request->path != PATH_VECTOR) {
        effect.cached = request_may_hit(model, request, CACHE_SCALAR) ? homes : 0;
        effect.queues = model->holds_stores && request->path == PATH_SCALAR && !request->is_data ? homes : 0;
        return (struct request_uses){effect, effect};
    }

    if (request->phase != PHASE_ISSUED)
        return (struct request_uses){effect, effect};
    if (model->holds_stores) {
        /* A store only joins its queue, for its shader engine to see. Anything else is answered as it enters.
         */
        effect.queues = request->is_data ? 0 : homes;
        effect.cached = request_uses(request, CACHE_GL1) || request_writes(request) ? homes : 0;
        struct location_use joining = {.cached = effect.cached, .queues = effect.queues};
        return (struct request_uses){request->kind == REQUEST_STORE ? joining : effect, effect};
    }
    struct location_use entering = {.queues = request->is_data ? 0 : homes};
    if (request_may_hit(model, request, CACHE_GL0))
        entering.reads = entering.cached = homes;
    location_use_add(&effect, entering);
    return (struct request_uses){entering, effect};
}

struct request_uses request_uses_of(const struct model *model, unsigned thread, const struct request *request)
{
    struct request_uses uses =
        request_is_access(request) ? of_access(model, request) : of_other_operation(model, request);
    const struct request *write = request_is_access(request) ? request->transfer->then : NULL;
    if (write) {
        struct location_use then = of_access(model, write).all;
        location_use_add(&uses.all, then);
        if (write->is_data)
            location_use_add(&uses.next, then);
    }
    /* Any of several scalar operations can release a KMcnt wait above 0, so they are all tried together. */
    if (request->path == PATH_SCALAR && model->automata[thread]->largest_wait[COUNTER_KM])
        uses.next.cached = uses.all.cached = UINT64_MAX;
    return uses;
}

/* A GL0 is refilled from GL1, so whatever may hit in GL0 keeps GL1's stale lines alive too. */
static bool depends_on_cache(const struct model *model, const struct request *request, enum cache_level level)
{
    return request_may_hit(model, request, level) ||
           (level == CACHE_GL1 && !(model->switches & SWITCH_GL1_BUFFER) &&
            request_may_hit(model, request, CACHE_GL0));
}

/* Takes a future from after an event to before it. */
static void step_back(const struct model *model, unsigned thread, const struct thread_event *event,
                      struct future *future)
{
    if (event->kind == EVENT_BARRIER_WAIT) {
        future->use[FUTURE_BEFORE_BARRIER] = (struct location_use){0};
        future->invalidates &= ~(1U << FUTURE_BEFORE_BARRIER);
    }
    for (const struct request *request = event->requests; request < event->requests + event->request_count;
         request++) {
        struct location_use all = request_uses_of(model, thread, request).all;
        for (unsigned span = 0; span < FUTURE_SPANS; span++)
            location_use_add(&future->use[span], all);
        bool invalidates = request_invalidates(request);
        future->invalidates |= invalidates && request->caches ? (1U << FUTURE_SPANS) - 1 : 0;
        for (enum cache_level level = 0; level < CACHE_GL2; level++)
            if (depends_on_cache(model, request, level))
                future->reads_from[level] |= request->transfer->homes;
            else if (invalidates && !request->is_passable && level != CACHE_SCALAR &&
                     request_uses(request, level))
                future->reads_from[level] = 0;
    }
}

/* Returns whether it has grown. */
static bool join(struct future *future, const struct future *more)
{
    uint64_t ours[FUTURE_WORDS], theirs[FUTURE_WORDS], added = 0;
    memcpy(ours, future, sizeof ours);
    memcpy(theirs, more, sizeof theirs);
    for (unsigned i = 0; i < FUTURE_WORDS; i++) {
        added |= theirs[i] & ~ours[i];
        ours[i] |= theirs[i];
    }
    memcpy(future, ours, sizeof ours);
    return added != 0;
}

/* By node. Most edges lead to younger nodes, so a few sweeps from the youngest are enough. */
static struct future *find_futures(const struct model *model, unsigned thread)
{
    const struct automaton *automaton = model->automata[thread];
    struct future *futures = g_new0(struct future, automaton->nodes.count);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (unsigned i = automaton->edges->len; i-- > 0;) {
            const struct automaton_edge *edge = &g_array_index(automaton->edges, struct automaton_edge, i);
            struct future future = futures[edge->to];
            if (edge->event && edge->event->kind != EVENT_COMPUTE)
                step_back(model, thread, edge->event, &future);
            has_grown |= join(&futures[edge->from], &future);
        }
    }
    return futures;
}

static enum plan_change compare_futures(const struct automaton *automaton, const struct future *futures)
{
    enum plan_change change = PLAN_SAME;
    uint32_t loose = 0;
    for (uint32_t node = 0; node < automaton->nodes.count && change != PLAN_WAS_WRONG; node++) {
        struct future used = *node_note(automaton, node)->future;
        if (join(&used, &futures[node]))
            change = PLAN_WAS_WRONG;
        /* In a litmus file, the nodes at one statement are much alike. */
        else if (automaton->is_kernel && memcmp(&used, &futures[node], sizeof used) != 0 &&
                 ++loose > automaton->nodes.count / 4)
            change = PLAN_WAS_LOOSE;
    }
    return change;
}

static void adopt_futures(struct model *model, struct automaton *automaton, const struct future *futures)
{
    for (uint32_t node = 0; node < automaton->nodes.count; node++) {
        struct node_note *note = node_note(automaton, node);
        struct access_site *site = &automaton->sites[note->statement];
        note->future = intern_copy(&model->core->futures, &futures[node], sizeof *futures);
        struct future guess = site->future ? *site->future : futures[node];
        if (!site->future)
            site->future = note->future;
        else if (join(&guess, note->future))
            site->future = intern_copy(&model->core->futures, &guess, sizeof guess);
    }
}

/* Returns whether more locations have proved incoherent. */
static bool find_incoherent(struct model *model)
{
    const struct litmus_test *test = model->test;
    uint64_t on_host = model->reductions & REDUCTION_MEMORY ? 0 : UINT64_MAX, before = model->incoherent;
    FOR_EACH_BIT(t, model_automata(model)) {
        const GArray *edges = model->automata[t]->edges;
        for (unsigned i = 0; i < edges->len && test->threads[t].is_host; i++) {
            const struct thread_event *event = g_array_index(edges, struct automaton_edge, i).event;
            for (unsigned k = 0; event && k < event->request_count; k++)
                on_host |= request_homes(&event->requests[k]);
        }
    }
    for (unsigned i = 0; i < test->location_count; i++) {
        const struct location *location = &test->locations[i];
        if (location->in_lds || location->kind == MEMORY_COHERENT || !(on_host & LOCATION_BIT(i)))
            continue;
        model->incoherent |= LOCATION_BIT(i);
        if (!cache_answers(test->system, CACHE_GL2, location->kind, SCOPE_SYS))
            model->fine |= LOCATION_BIT(i);
    }
    return model->incoherent != before;
}

enum plan_change model_plan(struct model *model, enum plan_change worth)
{
    enum plan_change change = find_incoherent(model) ? PLAN_WAS_WRONG : PLAN_SAME;
    struct future *futures[LITMUS_MAX_THREADS];
    uint32_t owners = model_automata(model);
    FOR_EACH_BIT(t, owners) {
        futures[t] = find_futures(model, t);
        enum plan_change own =
            change == PLAN_WAS_WRONG ? change : compare_futures(model->automata[t], futures[t]);
        change = MAX(change, own);
    }
    FOR_EACH_BIT(t, owners) {
        if (change >= worth)
            adopt_futures(model, model->automata[t], futures[t]);
        g_free(futures[t]);
    }
    return change;
}

static bool may_read_from(const struct model *model, unsigned thread, unsigned location,
                          enum cache_level level)
{
    const struct thread_state *state = model_thread(model, thread);
    if (node_note(model->automata[thread], state->node)->future->reads_from[level] & LOCATION_BIT(location))
        return true;
    for (unsigned i = 0; i < state->count; i++)
        if (state->requests[i].location == location && depends_on_cache(model, &state->requests[i], level))
            return true;
    return false;
}

void model_forget_unread(const struct model *model, unsigned location, struct line_state *line)
{
    uint8_t kept[MAX_SLOTS];
    uint8_t unseen[MAX_SLOTS];
    memset(kept, 0, model->slot_count);
    if (line->head.has_unseen)
        memset(unseen, 0, model->slot_count);
    for (unsigned t = 0; t < model->test->thread_count; t++) {
        if (!(node_note(model->automata[t], model->starts[t])->future->use[FUTURE_ALL].cached &
              LOCATION_BIT(location)))
            continue;
        for (enum cache_level level = 0; level < CACHE_GL2; level++) {
            unsigned slot = cache_slot(model->test, t, level);
            if ((line->stale[slot] || line->unseen[slot]) && may_read_from(model, t, location, level)) {
                kept[slot] = line->stale[slot];
                unseen[slot] = line->unseen[slot];
            }
        }
    }
    if (line->head.has_unseen)
        memcpy(line->unseen, unseen, model->slot_count);
    memcpy(line->stale, kept, model->slot_count);
}

uint32_t model_users(const struct model *model, unsigned location, bool only_writers)
{
    uint32_t threads = 0;
    for (unsigned t = 0; t < model->test->thread_count; t++) {
        const struct future *future = node_note(model->automata[t], model->starts[t])->future;
        uint64_t used = future->use[FUTURE_ALL].writes | (only_writers ? 0 : future->use[FUTURE_ALL].reads);
        threads |= (uint32_t)(used >> location & 1) << t;
    }
    return threads;
}
