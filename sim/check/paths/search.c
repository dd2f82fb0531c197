#include "sim/check/paths/search.h"

enum {
    FEW_SETS = 4,       /* At one point, past which two are made one if that loses nothing. */
    MOST_SETS = 12,     /* And even if it does. */
    EXACT_LAPS = 2,     /* Times round a loop before its bounds are widened. */
    MOST_LAPS = 24,     /* And before its conditions are given up. */
    MOST_STEPS = 60000, /* In one search. */
    STATEMENTS_PER_STEP = 32,
};

struct conditions_list {
    const struct conditions *conditions;
    const struct conditions_list *next;
};

struct site_memory {
    /* Under which the entry has been found not to lead to its end, and to lead there. */
    const struct conditions_list *unreachable, *reachable;
    uint64_t busy; /* A bit for each statement that does more than compute. */
    bool knows_busy;
    uint32_t search; /* The one that the rest belongs to. */
    struct search_point *points;
    struct search_step *waiting;
};

struct path_memory *path_memory_of(struct inspection *inspection)
{
    if (!inspection->paths) {
        struct value_lookup *lookup = lookup_of(inspection);
        inspection->paths = g_new(struct path_memory, 1);
        *inspection->paths =
            (struct path_memory){.sites = g_new0(struct site_memory, lookup->sites.count),
                                 .has_waiting = g_new0(uint64_t, lookup->sites.count / 64 + 1)};
        branch_tests_init(&inspection->paths->branches, lookup);
    }
    return inspection->paths;
}

void path_memory_free(struct inspection *inspection)
{
    g_autofree struct path_memory *memory = g_steal_pointer(&inspection->paths);
    if (!memory)
        return;
    branch_tests_clear(&memory->branches);
    g_free(memory->sites);
    g_free(memory->has_waiting);
    arena_clear(&memory->arena);
}

static const struct flow_sites *sites_of(const struct path_search *search)
{
    return &search->memory->branches.lookup->sites;
}

static struct site_memory *memory_at(const struct path_search *search, uint32_t site)
{
    struct site_memory *memory = &search->memory->sites[site];
    if (memory->search != search->memory->searches) {
        memory->search = search->memory->searches;
        memory->points = NULL;
        memory->waiting = NULL;
    }
    return memory;
}

static bool equal_chains(const struct call_chain *a, const struct call_chain *b)
{
    return a == b || (a && b && a->call == b->call && equal_chains(a->outer, b->outer));
}

/* Before the cause, and outside any call, what an earlier search found out still holds. */
static bool is_remembered(const struct search_point *point)
{
    return point->state == PATH_AT_CAUSE && !point->calls;
}

static bool implies_any(const struct conditions *conditions, const struct conditions_list *list)
{
    while (list && !conditions_imply(conditions, list->conditions))
        list = list->next;
    return list;
}

static void add_to_list(struct path_memory *memory, const struct conditions_list **list,
                        const struct conditions *conditions)
{
    unsigned length = 0;
    for (const struct conditions_list *item = *list; item; item = item->next)
        length += item->conditions == conditions ? MOST_SETS : 1;
    if (length < MOST_SETS)
        *list = arena_copy(&memory->arena, &(struct conditions_list){conditions, *list}, sizeof **list);
}

/* Once the search has been round a loop a few times, it guesses what holds on all further trips. */
static void widen_in_loop(struct path_search *search, struct search_step *step, uint32_t head)
{
    struct condition_store *store = search->memory->branches.store;
    const struct search_step *last_lap = NULL;
    unsigned laps = 0;
    for (const struct search_step *later = step->way.later; later && later->point->site >= head;
         later = later->way.later)
        if (later->point == step->point && laps++ == 0)
            last_lap = later;
    if (laps >= MOST_LAPS)
        step->conditions = conditions_none(store);
    else if (laps >= EXACT_LAPS)
        step->conditions = conditions_cover(store, last_lap->conditions, step->conditions, true);
}

/* Whether a step that is already there makes this one needless. */
static bool is_needless(const struct search_step *step)
{
    for (struct search_step *other = step->point->steps; other; other = other->next) {
        if (other->conditions == step->conditions && step->way.distance < other->way.distance)
            other->way = step->way;
        if (conditions_imply(step->conditions, other->conditions))
            return true;
    }
    return false;
}

/* Makes the step stand for another at its point too, if it covers that or there are many. */
static bool absorb_one(struct path_search *search, struct search_step *step)
{
    struct condition_store *store = search->memory->branches.store;
    struct search_step **first = &step->point->steps, **chosen = first, **other;
    const struct conditions *both = NULL;
    unsigned count = 0;
    for (other = first; *other && !both; other = &(*other)->next, count++)
        both = conditions_imply((*(chosen = other))->conditions, step->conditions) ? step->conditions : NULL;
    for (other = first; *other && !both && count >= FEW_SETS; other = &(*other)->next)
        both = conditions_either(store, (*(chosen = other))->conditions, step->conditions);
    if (!both && count >= MOST_SETS) {
        unsigned least = conditions_distance((*chosen)->conditions, step->conditions);
        for (other = first; *other; other = &(*other)->next) {
            unsigned distance = conditions_distance((*other)->conditions, step->conditions);
            chosen = distance < least ? other : chosen;
            least = MIN(least, distance);
        }
        both = conditions_cover(store, (*chosen)->conditions, step->conditions, false);
    }
    if (!both)
        return false;
    step->conditions = both;
    (*chosen)->is_covered = true;
    *chosen = (*chosen)->next;
    return true;
}

static struct search_point *point_for(struct path_search *search, struct search_point key)
{
    struct site_memory *memory = memory_at(search, key.site);
    struct search_point *point = key.next = memory->points;
    for (unsigned passed = 1; point && (point->state != key.state || !equal_chains(point->calls, key.calls));
         passed++) {
        point = point->next;
        search->inspection->path_effort -= passed % STATEMENTS_PER_STEP == 0;
    }
    if (!point)
        point = memory->points = arena_copy(&search->arena, &key, sizeof key);
    point->is_reached_either_way |= point->reached_from != key.reached_from;
    return point;
}

static struct search_step *enqueue(struct path_search *search, struct search_step step)
{
    uint32_t site = step.point->site;
    struct site_memory *memory = memory_at(search, site);
    step.waiting = memory->waiting;
    search->memory->has_waiting[site / 64] |= UINT64_C(1) << site % 64;
    search->highest = MAX(search->highest, site);
    return memory->waiting = arena_copy(&search->arena, &step, sizeof step);
}

/* NULL if none is waiting. */
static struct search_step *dequeue(struct path_search *search)
{
    uint64_t *has_waiting = search->memory->has_waiting;
    uint32_t word = search->highest / 64;
    while (word && !has_waiting[word])
        word--;
    if (!has_waiting[word])
        return NULL;
    search->highest = 64 * word + 63 - __builtin_clzll(has_waiting[word]);
    struct site_memory *memory = memory_at(search, search->highest);
    struct search_step *step = memory->waiting;
    memory->waiting = step->waiting;
    if (!memory->waiting)
        has_waiting[word] &= ~(UINT64_C(1) << search->highest % 64);
    return step;
}

static bool is_known_reachable(const struct path_search *search, const struct search_step *step)
{
    for (const struct conditions_list *item = search->memory->sites[step->point->site].reachable; item;
         item = item->next)
        if (item->conditions == step->conditions)
            return is_remembered(step->point);
    return false;
}

static void add_step(struct path_search *search, struct search_point key, struct search_step step)
{
    if (key.state != PATH_AT_CAUSE && key.site < search->query->first_site)
        return;
    if (is_remembered(&key) && implies_any(step.conditions, search->memory->sites[key.site].unreachable))
        return;
    const struct flow_site *all = sites_of(search)->all;
    step.point = point_for(search, key);
    step.end = all[key.site].end;
    if (is_needless(&step))
        return;
    if (all[key.reached_from].kind == SITE_CODE && key.site >= key.reached_from)
        widen_in_loop(search, &step, key.reached_from);
    while (step.conditions && absorb_one(search, &step))
        continue;
    if (!step.conditions)
        return;
    step.next = step.point->steps;
    step.point->steps = enqueue(search, step);
    /* A path that is to be tried against its branches must be whole. */
    if (!search->query && is_known_reachable(search, step.point->steps))
        search->found = step.point->steps;
}

static void cross_edge(struct path_search *search, uint32_t state, struct search_way way)
{
    struct search_step *step = way.later;
    const struct flow_site *all = sites_of(search)->all, *from = &all[way.edge->from];
    uint32_t head = all[step->point->site].head;
    const struct call_chain *calls = step->point->calls;
    if (all[head].kind == SITE_ENTRY && calls && calls->call != way.edge->from)
        return;
    if (all[head].kind == SITE_ENTRY && calls)
        calls = calls->outer;
    else if (all[head].kind == SITE_AFTER_CALL && from->entry != all[head].entry)
        calls = arena_copy(&search->arena, &(struct call_chain){head - 1, calls}, sizeof *calls);
    if (way.edge->by_convention && state != PATH_AT_CAUSE && search->query->over_call) {
        state = search->query->over_call(search->query->context, state, from->end - 1);
        step->cause = state == PATH_AT_CAUSE ? from->end - 1 : step->cause;
        search->found = state == PATH_AT_CAUSE && search->stops_at_cause ? step : search->found;
    }
    const struct conditions *conditions = step->conditions;
    if (state != PATH_HARMLESS && !search->stops_at_cause)
        conditions = conditions_before_edge(&search->memory->branches, conditions, head, way.edge);
    if (state != PATH_HARMLESS && conditions)
        add_step(search, (struct search_point){way.edge->from, state, calls, .reached_from = head},
                 (struct search_step){.conditions = conditions, way});
}

static uint64_t statements_to_see(const struct path_search *search, uint32_t index)
{
    struct site_memory *memory = &search->memory->sites[index];
    const struct flow_site *site = &sites_of(search)->all[index];
    if (!search->query->skips_arithmetic)
        return UINT64_MAX;
    for (uint32_t i = site->first; i < site->end && !memory->knows_busy; i++) {
        const struct opcode *opcode = instruction_at(search->inspection, i)->opcode;
        memory->busy |= (uint64_t)(opcode->action >= ACTION_LOAD || (opcode->traits & OPCODE_INTERPOLATES))
                        << (i - site->first);
    }
    memory->knows_busy = true;
    return memory->busy;
}

uint32_t search_step_back(const struct path_search *search, const struct search_step *step, void *context,
                          uint32_t *at)
{
    const struct flow_site *all = sites_of(search)->all;
    uint32_t state = step->point->state;
    *at = step->end;
    for (uint32_t index = step->point->site; index >= all[step->point->site].head && state < PATH_AT_CAUSE;
         index--) {
        uint32_t first = all[index].first, count = *at - first;
        uint64_t left = count ? statements_to_see(search, index) & UINT64_MAX >> (64 - count) : 0;
        for (; left && state < PATH_AT_CAUSE; left &= ~(UINT64_C(1) << (*at - first)))
            state = search->query->step_back(context, state, *at = first + 63 - __builtin_clzll(left));
        *at = state < PATH_AT_CAUSE ? first : *at;
    }
    return state;
}

static void take_step(struct path_search *search, struct search_step *step)
{
    const struct flow_sites *sites = sites_of(search);
    const struct path_query *query = search->query;
    uint32_t index = sites->all[step->point->site].head, at;
    uint32_t state = search_step_back(search, step, query ? query->context : NULL, &at);
    const struct flow_site *head = &sites->all[index];
    search->inspection->path_effort -= 1 + step->conditions->count + (step->end - at) / STATEMENTS_PER_STEP;
    step->cause = state == PATH_AT_CAUSE && at < step->end ? at : NO_STATEMENT;
    struct search_way way = {step, NULL, step->way.distance + 1 + (step->end - at)};
    if (state == PATH_AT_CAUSE
            ? index == BODY_ENTRY_SITE || search->stops_at_cause
            : index == BODY_ENTRY_SITE && state != PATH_HARMLESS && query->starts_at_cause) {
        search->found = step;
    } else if (head->kind == SITE_AFTER_CALL && state == PATH_AT_CAUSE && step->conditions->site < index &&
               !search->memory->branches.enters_call[index]) {
        /* Before the cause, a call matters only for what it returns. */
        add_step(search, (struct search_point){index - 1, state, step->point->calls, .reached_from = index},
                 (struct search_step){.conditions = step->conditions, way});
    } else {
        for (uint32_t i = head->edge_count; state != PATH_HARMLESS && !search->found && i-- > 0;) {
            way.edge = &sites->edges[head->edges + i];
            cross_edge(search, state, way);
        }
    }
}

static void remember(struct path_search *search, const GPtrArray *taken)
{
    struct path_memory *memory = search->memory;
    for (const struct search_step *step = search->found; step && !search->query; step = step->way.later)
        if (is_remembered(step->point))
            add_to_list(memory, &memory->sites[step->point->site].reachable, step->conditions);
    for (unsigned i = 0; i < taken->len && !search->found; i++) {
        const struct search_step *step = taken->pdata[i];
        /* Only a search's first steps may start part of the way through a site, which leaves its conditions
         * alone. */
        if (is_remembered(step->point) && !step->is_covered)
            add_to_list(memory, &memory->sites[step->point->site].unreachable, step->conditions);
    }
}

static enum path_answer finish_search(struct path_search *search)
{
    struct inspection *inspection = search->inspection;
    g_autoptr(GPtrArray) taken = search->taken ? g_ptr_array_ref(search->taken) : g_ptr_array_new();
    int64_t floor = MAX(inspection->path_effort - (int64_t)MOST_STEPS * inspection->patience, 0);
    bool is_cut_short = false;
    for (struct search_step *step; (step = dequeue(search));) {
        if (step->is_covered || search->found)
            continue;
        is_cut_short |= inspection->path_effort <= floor;
        if (!is_cut_short) {
            const struct value_lookup *lookup = search->memory->branches.lookup;
            uint64_t work = value_store_work(lookup->store);
            take_step(search, step);
            lookup_charge(lookup, work);
            g_ptr_array_add(taken, step);
        }
    }
    if (is_cut_short)
        return PATH_UNKNOWN;
    if (!search->stops_at_cause)
        remember(search, taken);
    return search->found ? PATH_FOUND : PATH_IMPOSSIBLE;
}

static void start_at(struct path_search *search, struct search_point point,
                     const struct conditions *conditions, uint32_t end)
{
    enqueue(search,
            (struct search_step){arena_copy(&search->arena, &point, sizeof point), conditions, .end = end});
}

enum path_answer search_run(struct path_search *search)
{
    const struct path_query *query = search->query;
    struct path_memory *memory = search->memory = path_memory_of(search->inspection);
    struct condition_store *store = memory->branches.store;
    const struct conditions *conditions = conditions_change(
        store, conditions_none(store), UINT32_MAX, NULL, NULL, search->stops_at_cause ? NULL : query->test);
    uint32_t count;
    const uint32_t *sites = sites_holding(&memory->branches.lookup->sites, query->statement, &count);
    memory->searches++;
    for (uint32_t i = 0; i < count && conditions; i++)
        if (!query->site || sites[i] == query->site)
            start_at(search, (struct search_point){sites[i], query->state}, conditions, query->statement);
    return finish_search(search);
}

bool search_can_reach(struct inspection *inspection, const struct search_step *step)
{
    struct path_search search = {inspection, .memory = path_memory_of(inspection)};
    struct search_point point = {step->point->site, PATH_AT_CAUSE, step->point->calls};
    if (is_known_reachable(&search, &(struct search_step){&point, step->conditions}))
        return true;
    if (is_remembered(&point) && implies_any(step->conditions, search.memory->sites[point.site].unreachable))
        return false;
    search.memory->searches++;
    start_at(&search, point, step->conditions, step->end);
    enum path_answer answer = finish_search(&search);
    arena_clear(&search.arena);
    return answer != PATH_IMPOSSIBLE;
}

void search_forget_reachable(struct path_memory *memory)
{
    for (uint32_t i = 0; i < memory->branches.lookup->sites.count; i++)
        memory->sites[i].reachable = NULL;
}
