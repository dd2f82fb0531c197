#include "sim/check/order/workgroup/work_items.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { WHOLE_WORKGROUP = 10 };

static guint hash_table(const void *table)
{
    return ((const struct item_table *)table)->hash;
}

static gboolean equal_tables(const void *left, const void *right)
{
    const struct item_table *a = left, *b = right;
    return a->shift == b->shift && memcmp(a->entries, b->entries, a->count * sizeof *a->entries) == 0;
}

static uint64_t *start_draft(struct work_items *items, unsigned shift)
{
    items->draft->shift = shift;
    items->draft->count = ((items->count - 1) >> shift) + 1;
    return items->draft->entries;
}

static void coarsen_draft(struct work_items *items, unsigned shift)
{
    struct item_table *draft = items->draft;
    if (shift <= draft->shift)
        return;
    unsigned step = shift - draft->shift;
    for (unsigned i = 0; i < draft->count; i++)
        if (draft->entries[i] != draft->entries[i >> step << step])
            return;
    start_draft(items, shift);
    for (unsigned i = 0; i < draft->count; i++)
        draft->entries[i] = draft->entries[i << step];
}

/* NULL if no entry is known. */
static const struct item_table *finish_draft(struct work_items *items)
{
    struct item_table *draft = items->draft;
    coarsen_draft(items, items->wave_shift);
    coarsen_draft(items, WHOLE_WORKGROUP);
    uint64_t unknowns = 0, bits = 0;
    for (unsigned i = 0; i < draft->count; i++) {
        unknowns += draft->entries[i] >> 32;
        bits |= draft->entries[i];
    }
    draft->unknowns = unknowns;
    draft->bits = bits;
    if (draft->unknowns == draft->count)
        return NULL;
    size_t size = draft->count * sizeof *draft->entries;
    draft->hash = XXH3_64bits(draft->entries, size);
    struct item_table *table = g_hash_table_lookup(items->tables, draft);
    if (!table)
        g_hash_table_add(items->tables, table = g_memdup2(draft, sizeof *draft + size));
    return table;
}

const struct item_table *table_of_number(struct work_items *items, uint32_t number)
{
    *start_draft(items, WHOLE_WORKGROUP) = number;
    return finish_draft(items);
}

void work_items_init(struct work_items *items, struct value_store *store, unsigned count, bool wave64,
                     const unsigned shape[3])
{
    g_assert(count > 0 && count <= 1 << WHOLE_WORKGROUP);
    unsigned wave_shift = wave64 ? 6 : 5;
    *items = (struct work_items){
        .store = store,
        .count = count,
        .wave_shift = wave_shift,
        .waves = UINT32_MAX >> (31 - ((count - 1) >> wave_shift)),
        .shape = {shape[0], shape[1], shape[2]},
        .by_value = g_array_new(FALSE, TRUE, sizeof(struct tabulation)),
        .tables = g_hash_table_new_full(hash_table, equal_tables, g_free, NULL),
        .draft = g_malloc(sizeof *items->draft + count * sizeof(uint64_t)),
    };
    items->zeros = table_of_number(items, 0);
}

void work_items_clear(struct work_items *items)
{
    g_array_unref(items->by_value);
    g_hash_table_unref(items->tables);
    g_free(items->draft);
}

/* Each work-item's number, divided by `divisor`, modulo `modulus`. */
static const struct item_table *digits(struct work_items *items, unsigned divisor, unsigned modulus)
{
    uint64_t *entries = start_draft(items, 0);
    for (unsigned i = 0; i < items->count; i++)
        entries[i] = i / divisor % modulus;
    return finish_draft(items);
}

static const struct item_table *places(struct work_items *items, unsigned dimension)
{
    unsigned divisor = 1;
    for (unsigned i = 0; i < dimension; i++)
        divisor *= items->shape[i];
    items->missed_shape |= !items->shape[dimension];
    return items->shape[dimension] ? digits(items, divisor, items->shape[dimension]) : NULL;
}

static const struct item_table *ballots(struct work_items *items, const struct item_table *tests,
                                        unsigned word)
{
    uint64_t *entries = start_draft(items, items->wave_shift);
    for (unsigned wave = 0; wave < items->draft->count; wave++) {
        uint64_t mask = 0;
        unsigned first = (wave << items->wave_shift) + 32 * word;
        for (unsigned lane = 0; lane < 32 && first + lane < items->count && mask < UNKNOWN_ENTRY; lane++)
            mask |= table_entry(tests, first + lane) << lane;
        entries[wave] = MIN(mask, UNKNOWN_ENTRY);
    }
    return finish_draft(items);
}

static uint64_t first_lane(const struct work_items *items, const struct item_table *const mask[2],
                           unsigned wave)
{
    for (unsigned word = 0; word < 2; word++) {
        uint64_t bits = table_entry_of_wave(items, mask[word], wave);
        if (bits)
            return bits == UNKNOWN_ENTRY ? bits : 32 * word + __builtin_ctzll(bits);
    }
    return 0;
}

static struct tabulation in_one_lane(struct work_items *items, const struct value *value)
{
    struct tabulation source = tabulate(items, value->operands[0]);
    if (source.base && source.base->variation == VARIES_BY_LANE)
        return (struct tabulation){0};
    if (source.table->shift >= items->wave_shift)
        return source;
    const struct item_table *choice[2] = {known_table(items, value->operands[1]),
                                          value->operands[2] ? known_table(items, value->operands[2]) : NULL};
    unsigned shift = choice[0] ? MIN(choice[0]->shift, items->wave_shift) : items->wave_shift;
    uint64_t *entries = start_draft(items, shift);
    for (unsigned i = 0; i < items->draft->count; i++) {
        unsigned wave = i << shift >> items->wave_shift;
        uint64_t lane = value->kind == VALUE_IN_LANE ? table_entry(choice[0], i << shift)
                                                     : first_lane(items, choice, wave);
        unsigned item = (wave << items->wave_shift) + lane % (1U << items->wave_shift);
        entries[i] =
            lane == UNKNOWN_ENTRY || item >= items->count ? UNKNOWN_ENTRY : table_entry(source.table, item);
    }
    return (struct tabulation){source.base, finish_draft(items)};
}

/* One known operand may decide the result, as in the AND of two lane masks. */
static uint64_t apply_to_unknown(const struct value *value, const uint64_t operands[3])
{
    if (value->kind == VALUE_SELECT && operands[0] != UNKNOWN_ENTRY)
        return operands[operands[0] ? 1 : 2];
    if (value->kind == VALUE_SELECT)
        return operands[1] == operands[2] ? operands[1] : UNKNOWN_ENTRY;
    if (value->kind != VALUE_AND && value->kind != VALUE_OR)
        return UNKNOWN_ENTRY;
    bool first_is_known = operands[0] != UNKNOWN_ENTRY;
    uint64_t known = operands[!first_is_known];
    uint32_t possible = ~value->operands[first_is_known]->numbers.zeros;
    if (value->kind == VALUE_AND && known != UNKNOWN_ENTRY && !(known & possible))
        return 0;
    return value->kind == VALUE_OR && !(possible & ~known) ? known : UNKNOWN_ENTRY;
}

static const struct item_table *apply_to_tables(struct work_items *items, const struct value *value,
                                                const struct item_table *a, const struct item_table *b,
                                                const struct item_table *c)
{
    unsigned shift = WHOLE_WORKGROUP;
    if (!a && !b)
        return NULL;
    const struct item_table *const tables[3] = {a, b, c};
    for (unsigned i = 0; i < 3; i++)
        shift = tables[i] ? MIN(shift, tables[i]->shift) : shift;
    uint64_t *entries = start_draft(items, shift);
    for (unsigned i = 0; i < items->draft->count; i++) {
        uint64_t in[3] = {table_entry(a, i << shift), table_entry(b, i << shift), table_entry(c, i << shift)};
        entries[i] = (in[0] | in[1] | in[2]) >> 32 ? apply_to_unknown(value, in)
                                                   : value_apply(value->kind, in[0], in[1], in[2]);
    }
    return finish_draft(items);
}

static const struct item_table *add_tables(struct work_items *items, const struct item_table *a,
                                           const struct item_table *b)
{
    if (a == items->zeros || b == items->zeros)
        return a == items->zeros ? b : a;
    return apply_to_tables(items, &(struct value){VALUE_ADD}, a, b, items->zeros);
}

static struct tabulation choose(struct work_items *items, const struct value *select)
{
    const struct item_table *tests = known_table(items, select->operands[0]);
    if (tests && tests->count == 1)
        return tabulate(items, select->operands[tests->entries[0] ? 1 : 2]);
    struct tabulation yes = tabulate(items, select->operands[1]), no = tabulate(items, select->operands[2]);
    const struct value *base = no.base ? yes.base : NULL;
    return (struct tabulation){base,
                               apply_to_tables(items, select, tests, yes.base == base ? yes.table : NULL,
                                               no.base == base ? no.table : NULL)};
}

/* Whether a base cannot reach the bits that a mask keeps, as in the low bits of a work-item's global number.
 */
static bool is_masked_off(const struct value *base, const struct value *mask)
{
    return !(~base->numbers.zeros & (UINT32_MAX >> __builtin_clz(~mask->numbers.zeros | 1)));
}

/* Whether an operation with a constant can be done on the base and the table apart. */
static bool distributes(enum value_kind kind, struct tabulation sum)
{
    bool are_fields = !(sum.table->bits & ~sum.base->numbers.zeros);
    return kind == VALUE_MULTIPLY || (are_fields && (kind == VALUE_AND || kind == VALUE_SHIFT_RIGHT));
}

static struct tabulation operate(struct work_items *items, const struct value *value)
{
    const struct value *const *operands = value->operands;
    struct tabulation a = tabulate(items, operands[0]), b = tabulate(items, operands[1]);
    const struct item_table *c = operands[2] ? known_table(items, operands[2]) : items->zeros;
    bool are_disjoint = !(~operands[0]->numbers.zeros & ~operands[1]->numbers.zeros);
    if (value->kind == VALUE_ADD || (are_disjoint && (value->kind == VALUE_OR || value->kind == VALUE_XOR))) {
        const struct value *base = a.base && b.base ? value_binary(items->store, VALUE_ADD, a.base, b.base)
                                   : a.base         ? a.base
                                                    : b.base;
        return (struct tabulation){base, add_tables(items, a.table, b.table)};
    }
    if (a.base && value_is_constant(operands[1]) && distributes(value->kind, a))
        return (struct tabulation){value_binary(items->store, value->kind, a.base, operands[1]),
                                   apply_to_tables(items, value, a.table, b.table, c)};
    if (value->kind == VALUE_AND && a.base && is_masked_off(a.base, operands[1]))
        a.base = NULL;
    return (struct tabulation){
        NULL, apply_to_tables(items, value, a.base ? NULL : a.table, b.base ? NULL : b.table, c)};
}

/* With no table if nothing is known. */
static struct tabulation work_out(struct work_items *items, const struct value *value)
{
    unsigned lanes = 1U << items->wave_shift;
    switch (value->kind) {
    case VALUE_CONSTANT:
        return (struct tabulation){NULL, table_of_number(items, value->number)};
    case VALUE_WORK_ITEM:
        return (struct tabulation){NULL, places(items, value->number)};
    case VALUE_LANE:
        return (struct tabulation){NULL, digits(items, 1, lanes)};
    case VALUE_WAVE:
        return (struct tabulation){NULL, digits(items, lanes, items->count)};
    case VALUE_LAUNCH_MASK:
        return (struct tabulation){NULL, ballots(items, table_of_number(items, 1), value->number)};
    case VALUE_BALLOT:
        return (struct tabulation){NULL,
                                   ballots(items, known_table(items, value->operands[0]), value->number)};
    case VALUE_IN_LANE:
    case VALUE_FIRST_LANE:
        return in_one_lane(items, value);
    case VALUE_SELECT:
        return choose(items, value);
    default:
        return value->kind >= VALUE_ADD && value->kind <= VALUE_SELECT ? operate(items, value)
                                                                       : (struct tabulation){0};
    }
}

static void remember(struct work_items *items, const struct value *value, struct tabulation tabulation)
{
    if (value->id >= items->by_value->len)
        g_array_set_size(items->by_value, 2 * value->id + 1);
    g_array_index(items->by_value, struct tabulation, value->id) =
        tabulation.table ? tabulation : (struct tabulation){value, items->zeros};
}

struct tabulation tabulate(struct work_items *items, const struct value *value)
{
    if (value->id >= items->by_value->len ||
        !g_array_index(items->by_value, struct tabulation, value->id).table) {
        struct tabulation tabulation = work_out(items, value);
        if (tabulation.base && value_is_constant(tabulation.base))
            tabulation = (struct tabulation){
                NULL, add_tables(items, tabulation.table, table_of_number(items, tabulation.base->number))};
        remember(items, value, tabulation);
    }
    return g_array_index(items->by_value, struct tabulation, value->id);
}

const struct item_table *table_covering(struct work_items *items, const struct item_table *a,
                                        uint32_t a_waves, const struct item_table *b, uint32_t b_waves)
{
    if (a == b)
        return a;
    unsigned shift =
        MIN(items->wave_shift, MIN(a ? a->shift : WHOLE_WORKGROUP, b ? b->shift : WHOLE_WORKGROUP));
    uint64_t *entries = start_draft(items, shift);
    for (unsigned i = 0; i < items->draft->count; i++) {
        unsigned wave = i << shift >> items->wave_shift;
        uint64_t in_a = table_entry(a, i << shift), in_b = table_entry(b, i << shift);
        entries[i] = !(b_waves >> wave & 1)   ? in_a
                     : !(a_waves >> wave & 1) ? in_b
                     : in_a == in_b           ? in_a
                                              : UNKNOWN_ENTRY;
    }
    return finish_draft(items);
}

void tabulate_as(struct work_items *items, const struct value *leaf, const struct item_table *table)
{
    remember(items, leaf, (struct tabulation){NULL, table});
}
