#include "sim/check/paths/sites.h"

#include "base/rounding.h"
#include "base/sorted.h"

/* Short enough to search statement by statement. */
enum { LONGEST_PIECE = 64 };

struct site_link {
    uint32_t to;
    struct site_edge edge;
};

/* With the tree of dominators laid out in a row, the part below a site. */
struct dominated_run {
    uint32_t first, count, next;
};

struct site_builder {
    struct flow_sites *sites;
    const struct blocks *blocks;
    uint32_t **heads; /* By routine's rank and node: its first site. One more ends the last node's. */
    struct site_link *links;
    uint32_t capacity;
};

static uint32_t pieces_of(const struct block *block)
{
    return divide_up(block->end - block->first, LONGEST_PIECE);
}

static void number_sites(struct site_builder *builder, const struct routine *routine)
{
    uint32_t *heads = builder->heads[routine->rank] = g_new(uint32_t, routine->nodes->len + 1);
    heads[0] = builder->sites->count + 1;
    for (uint32_t i = 0; i < routine->nodes->len; i++) {
        const struct node *node = routine_node(routine, i);
        heads[i + 1] = heads[i] + pieces_of(&builder->blocks->all[node->block]) + (node->exit == EXIT_CALL);
    }
    builder->sites->count = heads[routine->nodes->len];
}

static void add_link(struct site_builder *builder, uint32_t from, uint32_t to, bool by_convention)
{
    if (builder->sites->edge_count == builder->capacity) {
        builder->capacity = MAX(2 * builder->capacity, 2 * builder->sites->count);
        builder->links = g_renew(struct site_link, builder->links, builder->capacity);
    }
    builder->links[builder->sites->edge_count++] = (struct site_link){to, {from, by_convention}};
}

static void link_call(struct site_builder *builder, const struct routine *routine, const struct node *node,
                      uint32_t call)
{
    /* A call whose callees are yet to be found is stepped over. */
    if (node->calls_by_convention || !node->callee_count)
        add_link(builder, call, call + 1, node->calls_by_convention);
    for (uint32_t i = 0; i < node->callee_count; i++) {
        const struct routine *callee = routine->callees->pdata[node->callees + i];
        const uint32_t *heads = builder->heads[callee->rank];
        add_link(builder, call, heads[0] - 1, false);
        for (uint32_t k = 0; k < callee->nodes->len; k++) {
            if (routine_node(callee, k)->exit == EXIT_RETURN)
                add_link(builder, heads[k + 1] - 1, call + 1, false);
            if (routine_node(callee, k)->jumps_by_convention)
                add_link(builder, heads[k + 1] - 1, call + 1, true);
        }
    }
}

static void add_node(struct site_builder *builder, const struct routine *routine, uint32_t index)
{
    const struct node *node = routine_node(routine, index);
    const struct block *block = &builder->blocks->all[node->block];
    const uint32_t *heads = builder->heads[routine->rank];
    struct flow_site *all = builder->sites->all;
    uint32_t at = heads[index], entry = heads[0] - 1;
    for (uint32_t first = block->first; first < block->end; first += LONGEST_PIECE, at++) {
        all[at] = (struct flow_site){
            routine,          node, first, MIN(first + LONGEST_PIECE, block->end), heads[index], entry,
            .kind = SITE_CODE};
        if (at > heads[index])
            add_link(builder, at - 1, at, false);
    }
    if (node->exit == EXIT_CALL) {
        all[at] =
            (struct flow_site){routine, node, block->end, block->end, at, entry, .kind = SITE_AFTER_CALL};
        link_call(builder, routine, node, at - 1);
    }
    for (uint32_t i = 0; i < node->successor_count; i++)
        add_link(builder, heads[index + 1] - 1, heads[routine_successor(routine, node, i)], false);
}

static void add_routine(struct site_builder *builder, const struct routine *routine)
{
    const uint32_t *heads = builder->heads[routine->rank];
    uint32_t entry = heads[0] - 1, start = builder->blocks->all[routine->entry].first;
    builder->sites->all[entry] =
        (struct flow_site){routine, routine_node(routine, 0), start, start, entry, entry, .kind = SITE_ENTRY};
    add_link(builder, entry, heads[0], false);
    if (routine->second_entry)
        add_link(builder, entry, heads[routine->second_entry], false);
    for (uint32_t i = 0; i < routine->nodes->len; i++)
        add_node(builder, routine, i);
}

/* Each site's edges come out with the latest source first. */
static void sort_edges(const struct site_builder *builder)
{
    struct flow_sites *sites = builder->sites;
    sites->edges = g_new(struct site_edge, sites->edge_count);
    for (uint32_t i = 0; i < sites->edge_count; i++)
        sites->all[builder->links[i].to].edge_count++;
    for (uint32_t i = 1, end = 0; i < sites->count; i++)
        sites->all[i].edges = end += sites->all[i].edge_count;
    for (uint32_t i = 0; i < sites->edge_count; i++)
        sites->edges[--sites->all[builder->links[i].to].edges] = builder->links[i].edge;
}

static uint32_t find_dominator(const struct flow_sites *sites, uint32_t index)
{
    const struct flow_site *site = &sites->all[index];
    if (site->kind != SITE_CODE)
        return site->kind == SITE_ENTRY ? NO_SITE : index - 1;
    uint32_t common = NO_SITE;
    for (uint32_t i = 0; i < site->edge_count; i++) {
        uint32_t other = sites->edges[site->edges + i].from;
        if (other >= index)
            continue;
        for (common = common ? common : other; common != other;)
            if (common > other)
                common = sites->all[common].dominator;
            else
                other = sites->all[other].dominator;
    }
    g_assert(common != NO_SITE);
    return common;
}

void sites_build(struct flow_sites *sites, const struct inspection *inspection)
{
    unsigned count = inspection->routines->len;
    g_autofree const struct routine **ranked = g_new(const struct routine *, count);
    g_autofree uint32_t **heads = g_new(uint32_t *, count);
    struct site_builder builder = {sites, inspection->blocks, heads};
    *sites = (struct flow_sites){.count = BODY_ENTRY_SITE};
    for (unsigned i = 0; i < count; i++) {
        const struct routine *routine = inspection->routines->pdata[i];
        ranked[routine->rank] = routine;
    }
    for (unsigned i = count; i-- > 0;)
        number_sites(&builder, ranked[i]);
    sites->all = g_new(struct flow_site, sites->count);
    for (unsigned i = count; i-- > 0;)
        add_routine(&builder, ranked[i]);
    sort_edges(&builder);
    for (uint32_t i = BODY_ENTRY_SITE; i < sites->count; i++)
        sites->all[i].dominator = find_dominator(sites, i);
    for (uint32_t i = sites->count, least = NO_STATEMENT; --i >= BODY_ENTRY_SITE;)
        sites->all[i].least_from_here = least = MIN(least, sites->all[i].first);
    for (unsigned i = 0; i < count; i++)
        g_free(heads[i]);
    g_free(builder.links);
}

void sites_clear(struct flow_sites *sites)
{
    g_free(sites->all);
    g_free(sites->edges);
    g_free(sites->dominated);
    g_clear_pointer(&sites->by_statement, g_array_unref);
}

static int compare_numbers(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return COMPARE(a, b);
}

static void sort_by_statement(struct flow_sites *sites)
{
    g_autofree uint64_t *keys = g_new(uint64_t, sites->count);
    uint32_t count = 0;
    for (uint32_t i = BODY_ENTRY_SITE; i < sites->count; i++)
        if (sites->all[i].kind == SITE_CODE)
            keys[count++] = (uint64_t)sites->all[i].first << 32 | i;
    qsort(keys, count, sizeof *keys, compare_numbers);
    sites->by_statement = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(uint32_t)), count);
    for (uint32_t i = 0; i < count; i++)
        g_array_index(sites->by_statement, uint32_t, i) = (uint32_t)keys[i];
}

const uint32_t *sites_holding(struct flow_sites *sites, uint32_t statement, uint32_t *count)
{
    if (!sites->by_statement)
        sort_by_statement(sites);
    const uint32_t *sorted = (const uint32_t *)sites->by_statement->data;
    uint32_t low = 0, length = sites->by_statement->len;
    for (uint32_t high = length; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (sites->all[sorted[middle]].end <= statement)
            low = middle + 1;
        else
            high = middle;
    }
    for (*count = 0; low + *count < length && sites->all[sorted[low + *count]].first <= statement;)
        ++*count;
    return sorted + low;
}

static bool lies_below(const struct flow_sites *sites, uint32_t dominator, uint32_t site)
{
    return sites->dominated[site].first - sites->dominated[dominator].first <
           sites->dominated[dominator].count;
}

static void lay_out_dominators(struct flow_sites *sites)
{
    struct dominated_run *runs = sites->dominated = g_new0(struct dominated_run, sites->count);
    for (uint32_t i = sites->count; --i >= BODY_ENTRY_SITE;)
        runs[sites->all[i].dominator].count += ++runs[i].count;
    for (uint32_t i = BODY_ENTRY_SITE; i < sites->count; i++) {
        runs[i].first = runs[sites->all[i].dominator].next;
        runs[i].next = runs[i].first + 1;
        runs[sites->all[i].dominator].next += runs[i].count;
    }
    for (uint32_t i = BODY_ENTRY_SITE; i < sites->count; i++)
        for (uint32_t k = 0; k < sites->all[i].edge_count && sites->all[i].kind == SITE_CODE; k++) {
            uint32_t from = sites->edges[sites->all[i].edges + k].from;
            sites->has_tangled_loop |= from >= i && !lies_below(sites, i, from);
        }
}

bool sites_dominate(struct flow_sites *sites, uint32_t dominator, uint32_t site)
{
    if (!sites->dominated)
        lay_out_dominators(sites);
    return !sites->has_tangled_loop && lies_below(sites, dominator, site);
}
