#include "sim/check/order/workgroup/remainders.h"

#include "sim/check/order/barrier_operations.h"
#include "sim/check/order/workgroup/facts.h"
#include "sim/check/values/bounds.h"

enum { LONGEST_SHORT_BLOCK = 8, MOST_BLOCKS_BETWEEN = 4, MOST_REMAINDERS = 4 };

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
        if (takes_remainder(instruction_at(inspection, i)))
            return instruction_at(inspection, block->end - 1)->opcode->action == ACTION_BRANCH;
    }
    for (unsigned i = 0; between && i < node->successor_count; i++)
        if (leads_to_remainder_test(inspection, routine, routine_successor(routine, node, i), between - 1))
            return true;
    return false;
}

/* Whether it is a later one in a row of compares and branches that picks among the remainders. */
static bool goes_on_with_remainder_test(const struct inspection *inspection, uint32_t block)
{
    const struct block *all = inspection->blocks->all;
    for (unsigned i = 0; i < MOST_REMAINDERS && block > 0 && all[block].end - all[block].first == 2; i++) {
        block--;
        for (uint32_t k = 1; k <= MIN(all[block].end - all[block].first, LONGEST_SHORT_BLOCK); k++)
            if (takes_remainder(instruction_at(inspection, all[block].end - k)))
                return true;
    }
    return false;
}

bool awaits_remainder_test(const struct inspection *inspection, const struct wave_group *group)
{
    return leads_to_remainder_test(inspection, group->frame->routine, group->node, MOST_BLOCKS_BETWEEN) ||
           goes_on_with_remainder_test(inspection, routine_node(group->frame->routine, group->node)->block);
}

void settle_counts(const struct stepper *stepper, struct wave_group *group, const struct value *test)
{
    struct value_store *store = stepper->items.store;
    for (unsigned i = 0; i < group->live->count; i++) {
        const struct value *count = group->values[i];
        if (!group->live->of[i].gives_remainder || !(count->leaves & test->leaves) ||
            count->variation != SAME_IN_WORKGROUP)
            continue;
        /* A signed test against a trip's number leaves it open that the count is negative. */
        const struct conditions *known =
            facts_with(stepper->conditions, group, value_within(store, count, 0, SIGN_BIT - 1));
        uint32_t offset, slack;
        const struct value *least =
            known ? bound_pinned(store, known, value_base(count, &offset), &slack) : NULL;
        if (!least || (slack && !awaits_remainder_test(stepper->inspection, group)))
            continue;
        least = value_with(store, VALUE_ADD, least, offset);
        /* The mask takes nothing away, and shows how little the excess is. */
        const struct value *excess = value_with(store, VALUE_AND, value_subtract(store, count, least),
                                                slack ? (1U << g_bit_storage(slack)) - 1 : 0);
        group->values[i] = value_binary(store, VALUE_ADD, least, excess);
    }
}
