#include "sim/check/paths/lookup.h"

#include "isa/allocation.h"
#include "sim/check/paths/induction.h"

/* The `number` of a join or a result is a register, plus one of these times LANES_UNIT. */
enum { ACTIVE_LANES, ALL_LANES, ONE_LANE /* Plus the lane. */ };
enum { LANES_UNIT = 1 << 12 };

enum { DEEPEST_QUESTION = 200, MOST_PARTIAL_WRITES = 6, MOST_LANE_WRITES = 256 };
enum { MASK_COMPARISONS = 48 };

G_STATIC_ASSERT((int)REG_COUNT < (int)LANES_UNIT);

const struct value *lookup_banks(struct value_lookup *lookup, struct site_place place)
{
    const struct value *banks = lookup_register(lookup, place, REG_BANKS);
    const struct value *known =
        value_is_constant(banks) ? banks : g_hash_table_lookup(lookup->known, pair_key(NO_SITE, banks->id));
    if (!known) {
        g_hash_table_insert(lookup->known, pair_key(NO_SITE, banks->id), (void *)banks);
        struct numbers all = lookup_numbers(lookup, banks, MOST_ALTERNATIVES);
        known = numbers_are_one(all) ? value_constant(lookup->store, all.ones) : banks;
        g_hash_table_insert(lookup->known, pair_key(NO_SITE, banks->id), (void *)known);
    }
    return known;
}

static int find_banks(void *lookup, struct site_place place)
{
    const struct value *banks = lookup_banks(lookup, place);
    return value_is_constant(banks) ? (int)banks->number : -1;
}

/* The metadata takes long to read, and few values depend on it. */
const struct launch_state *lookup_launch_state(struct value_lookup *lookup)
{
    const struct inspection *inspection = lookup->inspection;
    if (lookup->launch.workgroup_size)
        return &lookup->launch;
    const struct kernel_metadata *metadata = inspection_metadata(inspection, false);
    unsigned limit = metadata ? metadata->max_workgroup_size : 0;
    lookup->launch.workgroup_size = limit ? MIN(limit, MAX_WORKGROUP_SIZE) : MAX_WORKGROUP_SIZE;
    return &lookup->launch;
}

struct value_lookup *lookup_of(struct inspection *inspection)
{
    if (inspection->values)
        return inspection->values;
    struct value_lookup *lookup = inspection->values = g_new(struct value_lookup, 1);
    *lookup = (struct value_lookup){inspection,
                                    value_store_new(),
                                    {inspection->program->target, inspection->function},
                                    .known = pair_table_new(NULL)};
    sites_build(&lookup->sites, inspection);
    lookup->definitions = definitions_new(inspection, &lookup->sites, find_banks, lookup);
    return lookup;
}

void lookup_free(struct inspection *inspection)
{
    g_autofree struct value_lookup *lookup = g_steal_pointer(&inspection->values);
    if (!lookup)
        return;
    definitions_free(lookup->definitions);
    sites_clear(&lookup->sites);
    g_hash_table_unref(lookup->known);
    value_store_free(lookup->store);
}

static const struct value *leaf_at(struct value_lookup *lookup, enum value_kind kind, struct site_place place,
                                   unsigned reg, unsigned lanes)
{
    if (lanes == ACTIVE_LANES)
        return register_leaf(lookup->store, kind, reg, place.statement, place.site);
    return value_leaf(lookup->store,
                      (struct value){kind, reg + lanes * LANES_UNIT, place.statement, place.site,
                                     .numbers = ALL_NUMBERS,
                                     .variation = lanes == ALL_LANES ? VARIES_BY_LANE : SAME_IN_WAVE});
}

const struct value *lookup_unknown(struct value_lookup *lookup, struct site_place place, unsigned reg)
{
    return value_leaf(lookup->store,
                      (struct value){VALUE_RESULT, ++lookup->unknown_count, NO_STATEMENT, place.site,
                                     .numbers = reg == REG_SCC ? numbers_between(0, 1) : ALL_NUMBERS,
                                     .variation = register_is_vector(reg) ? VARIES_BY_LANE : SAME_IN_WAVE});
}

static struct site_place end_of(const struct value_lookup *lookup, uint32_t site)
{
    return (struct site_place){site, lookup->sites.all[site].end};
}

static struct site_place start_of(const struct value_lookup *lookup, uint32_t site)
{
    return (struct site_place){site, lookup->sites.all[site].first};
}

/* The one value that every edge brings, or else the join. Worth its cost for what every vector instruction
 * reads. */
static const struct value *simplify_join(struct value_lookup *lookup, const struct value *join)
{
    const struct flow_site *site = &lookup->sites.all[join->site];
    const struct site_edge *edges = &lookup->sites.edges[site->edges];
    if (!site->edge_count || (site->kind == SITE_CODE && edges->from >= join->site))
        return join;
    const struct value *same = lookup_joined(lookup, join, edges);
    for (uint32_t i = 1; i < site->edge_count && same->site < join->site; i++)
        if (lookup_joined(lookup, join, &edges[i]) != same)
            return join;
    return same->site < join->site ? same : join;
}

/* What a site starts with. NULL if that takes a join. */
static const struct value *left_by_others(struct value_lookup *lookup, uint32_t index, unsigned reg)
{
    const struct flow_site *site = &lookup->sites.all[index];
    if (index == BODY_ENTRY_SITE)
        return reg == REG_BANKS ? value_constant(lookup->store, 0)
                                : launch_value(lookup->store,
                                               reg < REG_TTMP || reg - REG_M0 <= REG_SCC - REG_M0
                                                   ? &lookup->launch
                                                   : lookup_launch_state(lookup),
                                               reg);
    for (uint32_t i = 0; site->kind == SITE_AFTER_CALL && i < site->edge_count; i++)
        if (lookup->sites.edges[site->edges + i].by_convention)
            return register_leaf(lookup->store, VALUE_RESULT, reg, site->first - 1, index);
    return NULL;
}

static const struct value *scalar_join(struct value_lookup *lookup, struct site_place place, unsigned reg)
{
    struct loop_search search = {lookup->inspection, lookup->store, &lookup->sites, lookup->definitions};
    uint32_t fixed = induction_fixed_bits(&search, place.site, reg), zeros = fixed, ones = fixed;
    const struct flow_site *all = lookup->sites.all, *site = &all[place.site];
    for (uint32_t i = 0; fixed && i < site->edge_count; i++) {
        uint32_t from = lookup->sites.edges[site->edges + i].from;
        if (from >= place.site)
            continue;
        struct numbers first =
            lookup_register(lookup, (struct site_place){from, all[from].end}, reg)->numbers;
        zeros &= first.zeros;
        ones &= first.ones;
    }
    struct numbers numbers = numbers_with_bits(zeros, ones);
    return value_leaf(lookup->store, (struct value){VALUE_JOIN, reg, place.statement, place.site,
                                                    .numbers = numbers, .variation = SAME_IN_WAVE});
}

/* For a vector register, in the lanes that are active at the definition. */
static const struct value *value_defined(struct value_lookup *lookup, struct site_place definition,
                                         unsigned reg)
{
    bool is_start = definition.statement == NO_STATEMENT;
    unsigned offset = is_start ? 0 : 1 + definition.statement - lookup->sites.all[definition.site].first;
    void *key = pair_key(definition.site, offset * LANES_UNIT + reg);
    const struct value *value = g_hash_table_lookup(lookup->known, key);
    if (value)
        return value;
    bool may_look_further = ++lookup->depth < DEEPEST_QUESTION;
    value = is_start ? left_by_others(lookup, definition.site, reg) : NULL;
    if (is_start && !value) {
        value = may_look_further && reg < REG_VCC
                    ? scalar_join(lookup, definition, reg)
                    : leaf_at(lookup, VALUE_JOIN, definition, reg, ACTIVE_LANES);
        /* Entered first, since a subroutine's values may lead back to it. */
        g_hash_table_insert(lookup->known, key, (void *)value);
        value = may_look_further && (reg - REG_EXEC < 2 || reg == REG_BANKS) ? simplify_join(lookup, value)
                                                                             : value;
    } else if (!is_start && may_look_further) {
        struct place_reader at;
        place_reader_init(&at, lookup, definition);
        if (at.knows_banks)
            value = formula_result(&at.reader, &lookup->inspection->program->statements[definition.statement],
                                   reg);
    }
    lookup->depth--;
    value = value ? value : leaf_at(lookup, VALUE_RESULT, definition, reg, ACTIVE_LANES);
    g_hash_table_insert(lookup->known, key, (void *)value);
    return value;
}

struct mask_comparison {
    struct value_lookup *lookup;
    const struct value *assumed[MASK_COMPARISONS], *whole;
    unsigned steps;
};

/* Whether every lane of one word of a mask is in `whole`. A join is, if what it joins is when it is. */
static bool lanes_lie_within(struct mask_comparison *comparison, const struct value *part)
{
    const struct value *a = part->operands[0], *b = part->operands[1];
    for (unsigned i = 0; i < comparison->steps; i++)
        if (comparison->assumed[i] == part)
            return true;
    if (part == comparison->whole || value_is(part, 0) || comparison->steps == MASK_COMPARISONS)
        return part == comparison->whole || value_is(part, 0);
    unsigned first = comparison->steps++;
    comparison->assumed[first] = part;
    bool holds = part->kind == VALUE_JOIN && part->site > comparison->whole->site;
    const struct flow_site *site = &comparison->lookup->sites.all[part->site];
    for (uint32_t i = 0; holds && i < site->edge_count; i++)
        holds =
            lanes_lie_within(comparison, lookup_joined(comparison->lookup, part,
                                                       &comparison->lookup->sites.edges[site->edges + i]));
    if (part->kind == VALUE_AND)
        holds = lanes_lie_within(comparison, a) || lanes_lie_within(comparison, b);
    else if (part->kind == VALUE_OR || part->kind == VALUE_XOR)
        holds = lanes_lie_within(comparison, a) && lanes_lie_within(comparison, b);
    else if (part->kind == VALUE_SELECT)
        holds = lanes_lie_within(comparison, b) && lanes_lie_within(comparison, part->operands[2]);
    for (unsigned i = first; !holds && i < comparison->steps; i++)
        comparison->assumed[i] = NULL;
    return holds;
}

/* Whether the lanes that are active at `reader`, or with NULL all lanes, were active at `writer`. */
static bool were_active(struct value_lookup *lookup, const struct site_place *reader,
                        struct site_place writer)
{
    for (unsigned reg = REG_EXEC; reg - REG_EXEC <= lookup->inspection->rules.wave64; reg++) {
        const struct value *whole = lookup_register(lookup, writer, reg);
        if (whole->kind != VALUE_LAUNCH_MASK && !value_is(whole, UINT32_MAX) &&
            !(reader && lanes_lie_within(&(struct mask_comparison){lookup, .whole = whole},
                                         lookup_register(lookup, *reader, reg))))
            return false;
    }
    return true;
}

static const struct value *vector_at(struct value_lookup *lookup, struct site_place place, unsigned reg,
                                     const struct site_place *reader, unsigned partial_writes)
{
    struct site_place definition = definition_of(lookup->definitions, place, reg);
    const struct value *value = value_defined(lookup, definition, reg);
    if (definition.statement == NO_STATEMENT)
        return value->kind != VALUE_JOIN || were_active(lookup, reader, start_of(lookup, definition.site))
                   ? value
                   : leaf_at(lookup, VALUE_JOIN, definition, reg, ALL_LANES);
    /* A result with no formula stands for the whole register. */
    if ((value->kind == VALUE_RESULT && value->statement == definition.statement) ||
        were_active(lookup, reader, definition))
        return value;
    if (partial_writes == MOST_PARTIAL_WRITES)
        return leaf_at(lookup, VALUE_RESULT, definition, reg, ALL_LANES);
    const struct value *exec[2] = {lookup_register(lookup, definition, REG_EXEC),
                                   lookup_register(lookup, definition, REG_EXEC + 1)};
    return value_select(lookup->store,
                        value_lane_is_in(lookup->store, exec, lookup->inspection->rules.wave64), value,
                        vector_at(lookup, definition, reg, reader, partial_writes + 1));
}

const struct value *lookup_register(struct value_lookup *lookup, struct site_place place, unsigned reg)
{
    return register_is_vector(reg)
               ? vector_at(lookup, place, reg, &place, 0)
               : value_defined(lookup, definition_of(lookup->definitions, place, reg), reg);
}

/* Compilers keep scalars that do not fit in the lanes of a vector register. */
static const struct value *lane_at(struct value_lookup *lookup, struct site_place place, unsigned reg,
                                   const struct value *lane)
{
    for (unsigned i = 0; i < MOST_LANE_WRITES && value_is_constant(lane); i++) {
        struct site_place definition = definition_of(lookup->definitions, place, reg);
        if (definition.statement == NO_STATEMENT && !left_by_others(lookup, definition.site, reg))
            return leaf_at(lookup, VALUE_JOIN, definition, reg, ONE_LANE + lane->number);
        const struct instruction *writer = definition.statement == NO_STATEMENT
                                               ? NULL
                                               : instruction_at(lookup->inspection, definition.statement);
        if (!writer || writer->opcode->stem != STEM_WRITELANE)
            break;
        struct place_reader at;
        place_reader_init(&at, lookup, definition);
        const struct value *written = formula_source(&at.reader, writer, &writer->operands[2], 0);
        if (!at.knows_banks || !written || !value_is_constant(written))
            break;
        if (written->number % (at.reader.wave64 ? 64 : 32) == lane->number)
            return formula_source(&at.reader, writer, &writer->operands[1], 0);
        place = definition;
    }
    return value_in_lane(lookup->store, vector_at(lookup, place, reg, NULL, 0), lane);
}

static const struct value *read_register(void *context, unsigned reg)
{
    const struct place_reader *at = context;
    return lookup_register(at->lookup, at->place, reg);
}

static const struct value *read_lane(void *context, unsigned reg, const struct value *lane)
{
    const struct place_reader *at = context;
    return lane_at(at->lookup, at->place, reg, lane);
}

void place_reader_init(struct place_reader *at, struct value_lookup *lookup, struct site_place place)
{
    const struct inspection *inspection = lookup->inspection;
    bool is_banked = inspection->program->target->family == FAMILY_GFX125X &&
                     instruction_at(inspection, place.statement)->opcode->unit >= UNIT_VALU;
    int banks = is_banked ? find_banks(lookup, place) : 0;
    *at = (struct place_reader){{lookup->store, inspection->program->target, inspection->rules.wave64,
                                 MAX(banks, 0), read_register, read_lane, at},
                                lookup,
                                place,
                                banks >= 0};
}

const struct value *lookup_joined(struct value_lookup *lookup, const struct value *join,
                                  const struct site_edge *edge)
{
    struct site_place place = end_of(lookup, edge->from);
    unsigned reg = join->number % LANES_UNIT, lanes = join->number / LANES_UNIT;
    if (lanes >= ONE_LANE) {
        const struct value *value =
            lane_at(lookup, place, reg, value_constant(lookup->store, lanes - ONE_LANE));
        return value ? value : lookup_unknown(lookup, place, REG_SGPR);
    }
    return lanes == ALL_LANES ? vector_at(lookup, place, reg, NULL, 0) : lookup_register(lookup, place, reg);
}

struct edge_crossing {
    struct value_lookup *lookup;
    const struct site_edge *edge;
};

static const struct value *leaf_before_edge(void *context, const struct value *leaf)
{
    const struct edge_crossing *crossing = context;
    return leaf->kind == VALUE_JOIN ? lookup_joined(crossing->lookup, leaf, crossing->edge) : NULL;
}

const struct value *lookup_before_edge(struct value_lookup *lookup, const struct value *value, uint32_t site,
                                       const struct site_edge *edge)
{
    return value_substitute(lookup->store, value, site, leaf_before_edge,
                            &(struct edge_crossing){lookup, edge});
}

/* A branch on a flag that nothing has written goes either way: such code is a piece cut from something more.
 */
static const struct value *branch_test(const struct place_reader *at, const struct instruction *branch)
{
    unsigned flag = branch->operands[branch->operand_count - 1].reg;
    if (definition_of(at->lookup->definitions, at->place, flag).site == BODY_ENTRY_SITE)
        return NULL;
    return formula_branch(&at->reader, branch);
}

const struct value *lookup_edge_test(struct value_lookup *lookup, uint32_t index,
                                     const struct site_edge *edge)
{
    const struct flow_site *site = &lookup->sites.all[index], *from = &lookup->sites.all[edge->from];
    const struct blocks *blocks = lookup->inspection->blocks;
    if (from->kind != SITE_CODE || site->kind == SITE_AFTER_CALL || site->head != index)
        return NULL;
    uint32_t target = blocks->program->statements[from->end - 1].target;
    const struct instruction *exit = block_exit(blocks, from->node->block);
    enum action action = exit->opcode->action;
    struct place_reader at;
    if (action == ACTION_BRANCH && target != from->end) {
        place_reader_init(&at, lookup, (struct site_place){edge->from, from->end - 1});
        const struct value *taken = branch_test(&at, exit);
        return taken && site->first != target ? value_not(lookup->store, taken) : taken;
    }
    uint32_t ways = from->node->exit == EXIT_CALL ? from->node->callee_count : from->node->successor_count;
    if ((action != ACTION_INDIRECT_JUMP && action != ACTION_INDIRECT_CALL) || ways < 2)
        return NULL;
    place_reader_init(&at, lookup, (struct site_place){edge->from, from->end - 1});
    const struct value *address =
        formula_source(&at.reader, exit, &exit->operands[exit->explicit_count - 1], 0);
    return address ? value_equal(
                         lookup->store, address,
                         value_code_address(lookup->store, blocks->program->statements[site->first].address))
                   : NULL;
}

/* The test of a select in the value, or NULL. */
static const struct value *test_within(const struct value *value, unsigned *steps)
{
    if (value->kind == VALUE_SELECT)
        return value->operands[0];
    const struct value *test = NULL;
    for (unsigned i = 0;
         i < 3 && value->operands[i] && value->kind < VALUE_BALLOT && !test && ++*steps < MAX_VALUE_DEPTH;
         i++)
        test = test_within(value->operands[i], steps);
    return test;
}

/* Appends what it is in each of some cases that cover all. False if it cannot be taken apart. */
static bool split(struct value_lookup *lookup, const struct value *value, GPtrArray *cases)
{
    const struct value *test = test_within(value, &(unsigned){0});
    const struct flow_site *site = &lookup->sites.all[value->site];
    unsigned before = cases->len, count = test ? 2 : value->site ? site->edge_count : 0;
    for (unsigned i = 0; i < count; i++) {
        const struct value *one =
            test ? value_replace(lookup->store, value, test, value_constant(lookup->store, i))
                 : lookup_before_edge(lookup, value, value->site, &lookup->sites.edges[site->edges + i]);
        if (!one) {
            g_ptr_array_set_size(cases, before);
            return false;
        }
        g_ptr_array_add(cases, (void *)one);
    }
    return count > 0;
}

bool lookup_alternatives(struct value_lookup *lookup, const struct value *value, const struct value *whole,
                         unsigned most, alternative_taker take, void *context)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    g_ptr_array_add(left, (void *)value);
    /* Breadth first, so that a loop's way back does not keep `take` from ever seeing a value. */
    for (unsigned i = 0; i < left->len; i++) {
        value = left->pdata[i];
        if (!g_hash_table_add(seen, (void *)value))
            continue;
        uint64_t work = value_store_work(lookup->store);
        bool is_split = value != whole && split(lookup, value, left);
        if (g_hash_table_size(seen) > most ||
            !(is_split ? lookup_charge(lookup, work) : take(context, value)))
            return false;
    }
    return true;
}

struct constant_choice {
    struct numbers all;
    unsigned count;
};

/* More than an array in registers has elements. A loop's counter would give new ones without end. */
static bool take_constant(void *context, const struct value *value)
{
    enum { MOST_CONSTANTS = 40 };
    struct constant_choice *choice = context;
    choice->all = numbers_unite(choice->all, value->numbers);
    return value_is_constant(value) && ++choice->count <= MOST_CONSTANTS;
}

struct numbers lookup_numbers(struct value_lookup *lookup, const struct value *value, unsigned most)
{
    struct constant_choice choice = {NO_NUMBERS};
    return lookup_alternatives(lookup, value, NULL, most, take_constant, &choice) && choice.count
               ? choice.all
               : value->numbers;
}
