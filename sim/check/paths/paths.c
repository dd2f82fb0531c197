#include "sim/check/paths/paths.h"

#include "sim/check/paths/search.h"

void paths_free(struct inspection *inspection)
{
    path_memory_free(inspection);
    lookup_free(inspection);
}

static void add_turn(const struct flow_sites *sites, const struct search_step *step, struct path *path)
{
    const struct flow_site *from = &sites->all[step->point->site];
    const struct flow_site *to = &sites->all[sites->all[step->way.later->point->site].head];
    bool decides =
        (from->node->successor_count > 1 || to->kind == SITE_ENTRY) && !step->point->is_reached_either_way;
    bool starts_next_trip = to->kind == SITE_CODE && to->first < from->end;
    if (from->kind != SITE_CODE || to->kind == SITE_AFTER_CALL || !(decides || starts_next_trip))
        return;
    for (uint32_t i = 0; i < path->turn_count; i++)
        if (path->turns[i].from == from->end - 1 && path->turns[i].to == to->first)
            return;
    if (path->turn_count == MAX_PATH_TURNS)
        memmove(&path->turns[MAX_PATH_TURNS / 2], &path->turns[MAX_PATH_TURNS / 2 + 1],
                (--path->turn_count - MAX_PATH_TURNS / 2) * sizeof *path->turns);
    path->turns[path->turn_count++] = (struct path_turn){from->end - 1, to->first};
}

static void trace(const struct path_search *search, struct path *path)
{
    const struct flow_sites *sites = &search->inspection->values->sites;
    const struct search_step *step = search->found;
    while (step->point->state == PATH_AT_CAUSE && step->way.later)
        step = step->way.later;
    *path = (struct path){.cause = step->cause, .is_unproven = search->stops_at_cause};
    for (uint32_t start = step->cause; step; step = step->way.later, start = NO_STATEMENT) {
        path->distance +=
            step->end -
            (start == NO_STATEMENT ? sites->all[sites->all[step->point->site].head].first : start + 1);
        if (step->way.later)
            add_turn(sites, step, path);
    }
}

/* Whether the path that was found has shown that more branches must be heeded. */
static bool learn_from_path(struct path_search *search)
{
    struct inspection *inspection = search->inspection;
    uint32_t count = 0;
    for (const struct search_step *step = search->found; step->way.later; step = step->way.later)
        count++;
    struct path_link *links = ARENA_NEW(&search->arena, struct path_link, count + 1), *link = links + count;
    for (const struct search_step *step = search->found; step->way.later; step = step->way.later)
        *--link = (struct path_link){inspection->values->sites.all[step->way.later->point->site].head,
                                     step->way.edge};
    inspection->path_effort -= count;
    uint64_t work = value_store_work(inspection->values->store);
    bool has_learnt = branches_learn_from(&search->memory->branches, search->query->test, links, count);
    lookup_charge(inspection->values, work);
    if (has_learnt)
        search_forget_reachable(search->memory);
    return has_learnt;
}

enum path_answer path_find(struct inspection *inspection, const struct path_query *query, struct path *path)
{
    enum path_answer answer = PATH_UNKNOWN;
    for (bool goes_on = true, stops_at_cause = false; goes_on && inspection->path_effort > 0;) {
        struct path_search search = {inspection, query, stops_at_cause};
        answer = search_run(&search);
        goes_on =
            !stops_at_cause && (answer == PATH_UNKNOWN || (answer == PATH_FOUND && learn_from_path(&search)));
        stops_at_cause = answer == PATH_UNKNOWN;
        if (answer == PATH_FOUND && !goes_on && path)
            trace(&search, path);
        answer = goes_on ? PATH_UNKNOWN : answer;
        arena_clear(&search.arena);
    }
    inspection->ran_out_of_effort |= answer == PATH_UNKNOWN;
    return answer;
}

bool path_survey(struct inspection *inspection, const struct path_query *query, bool *is_of_interest,
                 void *context)
{
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    struct path_search search = {inspection, query, .taken = taken};
    bool is_whole = search_run(&search) == PATH_IMPOSSIBLE;
    for (unsigned i = taken->len; is_whole && i-- > 0;) {
        const struct search_step *step = taken->pdata[i];
        *is_of_interest = false;
        search_step_back(&search, step, query->context, &(uint32_t){0});
        if (*is_of_interest && (step->conditions->count == 0 || search_can_reach(inspection, step)))
            search_step_back(&search, step, context, &(uint32_t){0});
    }
    arena_clear(&search.arena);
    return is_whole;
}

/* The site that holds a statement, if there is just one; else NO_SITE. */
static uint32_t only_site(struct flow_sites *sites, uint32_t statement)
{
    uint32_t count;
    const uint32_t *holding = sites_holding(sites, statement, &count);
    return count == 1 ? *holding : NO_SITE;
}

uint32_t path_after_heeded(struct inspection *inspection, uint32_t statement)
{
    struct flow_sites *sites = &lookup_of(inspection)->sites;
    const bool *is_heeded = path_memory_of(inspection)->branches.is_heeded;
    uint32_t site = only_site(sites, statement), last = site ? site - 1 : NO_SITE, best = NO_STATEMENT;
    while (!is_heeded[last])
        last--;
    for (; site > last; site = sites->all[site].dominator)
        best = sites->all[site].kind == SITE_CODE ? sites->all[site].first : best;
    return best;
}

bool path_must_pass(struct inspection *inspection, uint32_t last, uint32_t through, uint32_t to)
{
    struct flow_sites *sites = &lookup_of(inspection)->sites;
    uint32_t middle = only_site(sites, through), end = only_site(sites, to);
    return middle && end && through == sites->all[middle].first &&
           last < sites->all[middle].least_from_here && sites_dominate(sites, middle, end);
}
