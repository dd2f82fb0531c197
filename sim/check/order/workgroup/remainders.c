#include "sim/check/order/workgroup/remainders.h"

#include "sim/check/order/barrier_operations.h"
#include "sim/check/values/algebra.h"

enum { LONGEST_SHORT_BLOCK = 8, MOST_BLOCKS_BETWEEN = 4, TRIPS_THAT_MUST_AGREE = 2 };

static bool takes_low_bits(const struct instruction *instruction)
{
    enum stem stem = instruction->opcode->stem;
    if (instruction->opcode->unit != UNIT_SALU)
        return false;
    for (unsigned i = 1; stem == STEM_AND && i < instruction->explicit_count; i++) {
        const struct operand *mask = &instruction->operands[i];
        if (!mask->count && (mask->integer == 1 || mask->integer == 3))
            return true;
    }
    return stem == STEM_BITCMP0 || stem == STEM_BITCMP1;
}

/* Whether it lies ahead, past at most `between` other short blocks with no barrier. */
static bool leads_to_remainder_test(const struct inspection *inspection, const struct routine *routine,
                                    uint32_t index, unsigned between)
{
    const struct node *node = routine_node(routine, index);
    const struct block *block = &inspection->blocks->all[node->block];
    if (block->end - block->first > LONGEST_SHORT_BLOCK)
        return false;
    for (uint32_t i = block->first; i < block->end; i++) {
        if (barrier_operation_of(instruction_at(inspection, i)) != BARRIER_NO_OPERATION)
            return false;
        if (takes_low_bits(instruction_at(inspection, i)))
            return instruction_at(inspection, block->end - 1)->opcode->action == ACTION_BRANCH;
    }
    for (unsigned i = 0; between && i < node->successor_count; i++)
        if (leads_to_remainder_test(inspection, routine, node_successor(routine, node, i), between - 1))
            return true;
    return false;
}

bool awaits_remainder_test(const struct inspection *inspection, const struct wave_group *group)
{
    return leads_to_remainder_test(inspection, group->frame->routine, group->node, MOST_BLOCKS_BETWEEN);
}

/* `assumption` may be NULL. */
static unsigned outcomes_allowed(const struct stepper *stepper, const struct wave_group *group,
                                 const struct value *test, const struct value *assumption)
{
    const struct value *opposite = value_not(stepper->items.store, test);
    const struct value *tests[MAX_FACTS + 2] = {test, assumption};
    unsigned count = assumption ? 2 : 1;
    for (unsigned i = 0; i < group->fact_count; i++) {
        const struct value *fact = group->facts[i];
        if (fact == test || fact == opposite)
            return fact == test ? MAY_HOLD : MAY_FAIL;
        if (fact->leaves & test->leaves)
            tests[count++] = fact;
    }
    if (count > 1 && !conditions_allow(stepper->conditions, tests, count))
        return MAY_FAIL;
    tests[0] = opposite;
    return count > 1 && !conditions_allow(stepper->conditions, tests, count) ? MAY_HOLD : MAY_HOLD | MAY_FAIL;
}

/* A signed test of the count against a trip's number leaves it open that the count is negative. */
static const struct value *count_is_not_negative(const struct stepper *stepper, const struct value *exit_test)
{
    const struct value *range = exit_test->kind == VALUE_XOR ? exit_test->operands[0] : exit_test;
    if (range->kind != VALUE_WITHIN ||
        (range->operands[1]->number != SIGN_BIT && range->operands[2]->number != SIGN_BIT - 1))
        return NULL;
    return value_within(stepper->items.store, range->operands[0], 0, SIGN_BIT - 1);
}

static struct remainder_record *record_for(GArray *records, uint32_t exit, uint32_t test)
{
    for (unsigned i = 0; i < records->len; i++) {
        struct remainder_record *record = &g_array_index(records, struct remainder_record, i);
        if (record->exit == exit && record->test == test)
            return record;
    }
    g_array_append_vals(records, &(struct remainder_record){exit, test}, 1);
    return &g_array_index(records, struct remainder_record, records->len - 1);
}

unsigned branch_outcomes(const struct stepper *stepper, GArray *records, struct shared_fork fork,
                         const struct wave_group *group, const struct value *test)
{
    if (!fork.test || !(fork.test->leaves & test->leaves) || test->variation != SAME_IN_WORKGROUP ||
        !leads_to_remainder_test(stepper->inspection, group->frame->routine, group->node, 0))
        return outcomes_allowed(stepper, group, test, NULL);
    unsigned allowed = outcomes_allowed(stepper, group, test, count_is_not_negative(stepper, fork.test));
    struct remainder_record *record = record_for(records, fork.statement, group->statement);
    if (allowed == (MAY_HOLD | MAY_FAIL))
        return record->trips >= TRIPS_THAT_MUST_AGREE ? record->outcomes : allowed;
    record->outcomes |= allowed;
    record->trips += fork.test != record->last_exit_test;
    record->last_exit_test = fork.test;
    return allowed;
}
