#include "sim/check/paths/definitions.h"

#include "base/arena.h"
#include "sim/check/footprints.h"

/* Most questions are about scalars, whose writers are far quicker to find. */
enum register_class { SCALARS, VECTORS, CLASS_COUNT };

enum { SCRATCH_DESCRIPTOR_END = 4 };
/* A search leaves its answer at every so many sites. */
enum { SITES_PER_SIGNPOST = 16, BASE_EFFORT = 1000000, EFFORT_PER_SITE = 64 };

static const struct {
    unsigned first, words;
} classes[CLASS_COUNT] = {{0, REG_VGPR / 64}, {REG_VGPR, (REG_COUNT - REG_VGPR) / 64}};

/* Sets of registers by class, each NULL until needed. */
struct site_writes {
    const uint64_t *own[CLASS_COUNT];
    /* On the ways from its dominator; for an entry, in the whole routine. */
    const uint64_t *region[CLASS_COUNT];
    uint32_t mark;
};

struct definitions {
    const struct inspection *inspection;
    const struct flow_sites *sites;
    bank_finder find_banks;
    void *context;
    struct site_writes *writes;
    GHashTable *signposts; /* The definition at the end of a site, by site and register. */
    struct arena arena;
    uint32_t last_mark;
    int64_t effort;
};

struct definitions *definitions_new(const struct inspection *inspection, const struct flow_sites *sites,
                                    bank_finder find_banks, void *context)
{
    struct definitions *definitions = g_new(struct definitions, 1);
    *definitions = (struct definitions){inspection,
                                        sites,
                                        find_banks,
                                        context,
                                        g_new0(struct site_writes, sites->count),
                                        pair_table_new(NULL),
                                        .effort = BASE_EFFORT + (int64_t)EFFORT_PER_SITE * sites->count};
    return definitions;
}

void definitions_free(struct definitions *definitions)
{
    g_free(definitions->writes);
    g_hash_table_unref(definitions->signposts);
    arena_clear(&definitions->arena);
    g_free(definitions);
}

bool register_is_kept_by_calls(unsigned reg)
{
    return reg < SCRATCH_DESCRIPTOR_END || reg == REG_STACK_POINTER || reg == REG_FRAME_POINTER ||
           reg - REG_EXEC < 2 || reg == REG_BANKS;
}

static unsigned runs_written(struct definitions *definitions, struct site_place place,
                             enum register_class class, struct register_run runs[MAX_WRITTEN_RUNS])
{
    const struct inspection *inspection = definitions->inspection;
    const struct instruction *instruction = instruction_at(inspection, place.statement);
    bool is_banked =
        class == VECTORS && instruction->has_result && inspection->program->target->family == FAMILY_GFX125X;
    int banks = is_banked ? definitions->find_banks(definitions->context, place) : 0;
    if (banks < 0) {
        runs[0] = (struct register_run){REG_VGPR, REG_COUNT - REG_VGPR};
        return 1;
    }
    return formula_writes(
        &(struct register_reader){NULL, inspection->program->target, inspection->rules.wave64, banks},
        instruction, runs);
}

static void add_runs(struct definitions *definitions, struct site_place place, enum register_class class,
                     uint64_t *set)
{
    struct register_run runs[MAX_WRITTEN_RUNS];
    unsigned first = classes[class].first, end = first + 64 * classes[class].words;
    for (unsigned i = runs_written(definitions, place, class, runs); i-- > 0;)
        if (runs[i].first >= first && runs[i].first < end)
            registers_assign(set, runs[i].first - first, MIN(runs[i].first + runs[i].count, end) - first,
                             true);
}

static inline void add_set(uint64_t *restrict set, enum register_class class, const uint64_t *restrict more)
{
    for (unsigned i = 0; i < classes[class].words; i++)
        set[i] |= more[i];
}

static bool has_register(const uint64_t *set, enum register_class class, unsigned reg)
{
    return register_is_in(set, reg - classes[class].first);
}

/* What writes scalars that its footprint does not show. */
enum { IRREGULAR = FOOTPRINT_INDEXES | FOOTPRINT_SETS_BANKS | FOOTPRINT_UNLISTED };

static bool writes_register(struct definitions *definitions, struct site_place place, unsigned reg)
{
    const struct footprint *footprint = footprint_at(definitions->inspection, place.statement);
    if (!register_is_vector(reg) && !(footprint->flags & IRREGULAR))
        return reg < REG_FLAT_SCRATCH ? footprint->written >> reg & 1
                                      : reg == REG_SCC && (footprint->flags & FOOTPRINT_WRITES_SCC);
    struct register_run runs[MAX_WRITTEN_RUNS];
    for (unsigned i = runs_written(definitions, place, register_is_vector(reg), runs); i-- > 0;)
        if (reg - runs[i].first < runs[i].count)
            return true;
    return false;
}

static const uint64_t *region_writes(struct definitions *definitions, uint32_t index,
                                     enum register_class class);

static void add_callees(struct definitions *definitions, const struct flow_site *site,
                        enum register_class class, uint64_t *set)
{
    const struct flow_sites *sites = definitions->sites;
    for (const struct site_edge *edge = &sites->edges[site->edges], *end = edge + site->edge_count;
         edge < end; edge++) {
        if (sites->all[edge->from].entry != site->entry)
            add_set(set, class, region_writes(definitions, sites->all[edge->from].entry, class));
        for (unsigned i = 0; edge->by_convention && i < 64 * classes[class].words; i++)
            if (!register_is_kept_by_calls(classes[class].first + i))
                registers_assign(set, i, i + 1, true);
    }
}

static void add_scalars(struct definitions *definitions, uint32_t index, uint64_t *set)
{
    const struct flow_site *site = &definitions->sites->all[index];
    scalar_set written = 0;
    unsigned flags = 0;
    for (uint32_t i = site->first, end = site->end; i < end; i++) {
        const struct footprint *footprint = footprint_at(definitions->inspection, i);
        written |= footprint->written;
        flags |= footprint->flags;
        if (footprint->flags & IRREGULAR)
            add_runs(definitions, (struct site_place){index, i}, SCALARS, set);
    }
    set[0] |= (uint64_t)written;
    set[1] |= (uint64_t)(written >> 64);
    if (flags & FOOTPRINT_WRITES_SCC)
        registers_assign(set, REG_SCC, REG_SCC + 1, true);
}

static const uint64_t *own_writes(struct definitions *definitions, uint32_t index, enum register_class class)
{
    if (definitions->writes[index].own[class])
        return definitions->writes[index].own[class];
    const struct flow_site *site = &definitions->sites->all[index];
    uint64_t *set = ARENA_NEW(&definitions->arena, uint64_t, classes[class].words);
    if (site->kind == SITE_AFTER_CALL)
        add_callees(definitions, site, class, set);
    if (class == SCALARS)
        add_scalars(definitions, index, set);
    for (uint32_t statement = site->first; statement < site->end && class == VECTORS; statement++)
        add_runs(definitions, (struct site_place){index, statement}, class, set);
    return definitions->writes[index].own[class] = set;
}

/* Lists the sites from which `index` is reached without passing its dominator. False if that was found not to
 * dominate it, as in a loop with two ways in, or if the work has grown too great. */
static bool list_region(struct definitions *definitions, uint32_t index, GArray *region)
{
    const struct flow_sites *sites = definitions->sites;
    uint32_t dominator = sites->all[index].dominator, mark = ++definitions->last_mark;
    definitions->writes[dominator].mark = mark;
    for (uint32_t done = 0, at = index;; at = g_array_index(region, uint32_t, done++)) {
        const struct flow_site *site = &sites->all[at];
        if (at < dominator || --definitions->effort < 0)
            return false;
        for (uint32_t i = 0; i < (site->kind == SITE_AFTER_CALL ? 1 : site->edge_count); i++) {
            uint32_t from = site->kind == SITE_AFTER_CALL ? at - 1 : sites->edges[site->edges + i].from;
            if (definitions->writes[from].mark != mark)
                g_array_append_val(region, from);
            definitions->writes[from].mark = mark;
        }
        if (done == region->len)
            return true;
    }
}

static const uint64_t *region_writes(struct definitions *definitions, uint32_t index,
                                     enum register_class class)
{
    if (definitions->writes[index].region[class])
        return definitions->writes[index].region[class];
    const struct flow_sites *sites = definitions->sites;
    uint64_t *set = ARENA_NEW(&definitions->arena, uint64_t, classes[class].words);
    g_autoptr(GArray) region = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    if (sites->all[index].kind == SITE_ENTRY)
        for (uint32_t at = index; at < sites->count && sites->all[at].entry == index; at++)
            add_set(set, class, own_writes(definitions, at, class));
    else if (!list_region(definitions, index, region))
        memset(set, 0xff, classes[class].words * sizeof *set);
    else
        for (unsigned i = 0; i < region->len; i++)
            add_set(set, class, own_writes(definitions, g_array_index(region, uint32_t, i), class));
    return definitions->writes[index].region[class] = set;
}

/* False if the register has at the place what it had at the end of the site's dominator. */
static bool defines(struct definitions *definitions, struct site_place *place, unsigned reg)
{
    const struct flow_site *site = &definitions->sites->all[place->site];
    enum register_class class = register_is_vector(reg);
    bool is_written = has_register(own_writes(definitions, place->site, class), class, reg);
    while (is_written && place->statement-- > site->first)
        if (writes_register(definitions, *place, reg))
            return true;
    place->statement = NO_STATEMENT;
    if (site->kind != SITE_CODE)
        return site->kind == SITE_ENTRY || is_written;
    return site->edge_count > 1 && has_register(region_writes(definitions, place->site, class), class, reg);
}

struct site_place definition_of(struct definitions *definitions, struct site_place place, unsigned reg)
{
    const struct flow_site *all = definitions->sites->all;
    uint32_t start = place.site, last = start;
    while (!defines(definitions, &place, reg)) {
        last = all[place.site].dominator;
        place = (struct site_place){last, all[last].end};
        uint64_t known =
            last % SITES_PER_SIGNPOST
                ? 0
                : GPOINTER_TO_SIZE(g_hash_table_lookup(definitions->signposts, pair_key(last, reg)));
        if (known) {
            place = (struct site_place){known >> 32, (uint32_t)known};
            break;
        }
    }
    for (uint32_t at = all[start].dominator; at > last; at = all[at].dominator)
        if (at % SITES_PER_SIGNPOST == 0)
            g_hash_table_insert(definitions->signposts, pair_key(at, reg),
                                pair_key(place.site, place.statement));
    return place;
}
