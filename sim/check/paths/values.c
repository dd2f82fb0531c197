#include "sim/check/paths/values.h"

#include "isa/vgpr_banks.h"
#include "sim/check/paths/lookup.h"

enum { MOST_DEPENDENCES = 4000, MOST_CHOICES = 128 };

const struct launch_state *values_launch_state(struct inspection *inspection)
{
    return lookup_launch_state(lookup_of(inspection));
}

/* Reads the operand if there is one, and else the register. */
static const struct value *value_at(struct inspection *inspection, uint32_t statement,
                                    const struct operand *operand, unsigned word_or_reg)
{
    struct value_lookup *lookup = lookup_of(inspection);
    const struct instruction *half = instruction_at(inspection, statement);
    if (half->dual && operand >= half->dual->operands &&
        operand < half->dual->operands + half->dual->operand_count)
        half = half->dual;
    uint32_t count;
    const uint32_t *sites = sites_holding(&lookup->sites, statement, &count);
    const struct value *same = NULL;
    for (uint32_t i = 0; i < count && (same || i == 0); i++) {
        struct place_reader at;
        place_reader_init(&at, lookup, (struct site_place){sites[i], statement});
        const struct value *value = !operand         ? lookup_register(lookup, at.place, word_or_reg)
                                    : at.knows_banks ? formula_source(&at.reader, half, operand, word_or_reg)
                                                     : NULL;
        same = i == 0 || value == same ? value : NULL;
    }
    return same ? same
                : lookup_unknown(lookup, (struct site_place){count ? sites[0] : BODY_ENTRY_SITE, statement},
                                 operand ? operand->reg : word_or_reg);
}

const struct value *value_of_register(struct inspection *inspection, uint32_t statement, unsigned reg)
{
    return value_at(inspection, statement, NULL, reg);
}

const struct value *value_of_operand(struct inspection *inspection, uint32_t statement,
                                     const struct operand *operand, unsigned word)
{
    return value_at(inspection, statement, operand, word);
}

/* `step` is 1 for the place after the statement. */
static struct numbers banks_near(struct inspection *inspection, uint32_t statement, unsigned step)
{
    if (inspection->program->target->family != FAMILY_GFX125X)
        return numbers_just(0);
    struct value_lookup *lookup = lookup_of(inspection);
    struct numbers banks = NO_NUMBERS;
    uint32_t count;
    const uint32_t *sites = sites_holding(&lookup->sites, statement, &count);
    for (uint32_t i = 0; i < count; i++)
        banks = numbers_unite(banks,
                              lookup_banks(lookup, (struct site_place){sites[i], statement + step})->numbers);
    return count ? banks : ALL_NUMBERS;
}

int values_banks_at(struct inspection *inspection, uint32_t statement)
{
    struct numbers banks = banks_near(inspection, statement, 0);
    return numbers_are_one(banks) ? (int)banks.ones : -1;
}

struct numbers values_banks_after(struct inspection *inspection, uint32_t statement)
{
    return banks_near(inspection, statement, 1);
}

struct numbers value_numbers(struct inspection *inspection, const struct value *value, uint32_t mask)
{
    struct value_lookup *lookup = lookup_of(inspection);
    return lookup_numbers(lookup, value_with(lookup->store, VALUE_AND, value, mask), MOST_CHOICES);
}

/* A vector instruction's result does not follow from EXEC in any way that matters here. */
static bool add_sources(struct value_lookup *lookup, const struct value *result, GPtrArray *sources)
{
    const struct instruction *instruction = instruction_at(lookup->inspection, result->statement);
    enum unit unit = instruction->opcode->unit;
    if ((unit != UNIT_SALU && unit != UNIT_VALU) || action_transfers_control(instruction->opcode->action))
        return true;
    struct place_reader at;
    place_reader_init(&at, lookup, (struct site_place){result->site, result->statement});
    for (const struct instruction *half = instruction; half; half = half->dual)
        for (unsigned i = 0; i < half->operand_count; i++) {
            struct operand operand = half->operands[i];
            bool is_mask = unit == UNIT_VALU && operand.reg == REG_EXEC && (operand.flags & OPERAND_HIDDEN);
            unsigned first = banked_register(half, &half->operands[i], at.reader.vgpr_msbs);
            if (operand.kind == OPERAND_SOURCE)
                g_ptr_array_add(sources, (void *)value_special(lookup->store, operand.integer));
            for (unsigned k = 0;
                 (operand.flags & OPERAND_READ) && !is_mask && k < operand_width(&operand, at.reader.wave64);
                 k++)
                g_ptr_array_add(sources, (void *)lookup_register(lookup, at.place, first + k));
        }
    return at.knows_banks && !(instruction->opcode->traits & OPCODE_INDEXED);
}

/* False if they are not all known. */
static bool add_parts(struct value_lookup *lookup, const struct value *value, GPtrArray *parts)
{
    const struct flow_site *site = &lookup->sites.all[value->site];
    for (unsigned i = 0; i < 3 && value->operands[i]; i++)
        g_ptr_array_add(parts, (void *)value->operands[i]);
    for (uint32_t i = 0; value->kind == VALUE_JOIN && i < site->edge_count; i++)
        g_ptr_array_add(parts, (void *)lookup_joined(lookup, value, &lookup->sites.edges[site->edges + i]));
    return value->kind != VALUE_RESULT ||
           (value->statement != NO_STATEMENT && add_sources(lookup, value, parts));
}

bool value_depends_on(struct inspection *inspection, const struct value *value, leaf_test test, void *context)
{
    struct value_lookup *lookup = lookup_of(inspection);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    g_ptr_array_add(left, (void *)value);
    for (unsigned i = 0; i < left->len; i++) {
        value = left->pdata[i];
        if (value_is_constant(value) || !g_hash_table_add(seen, (void *)value))
            continue;
        if (g_hash_table_size(seen) > MOST_DEPENDENCES || --inspection->path_effort < 0 ||
            !add_parts(lookup, value, left) || (value_is_leaf(value) && test(context, value)))
            return true;
    }
    return false;
}
