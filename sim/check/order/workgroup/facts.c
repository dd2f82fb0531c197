#include "sim/check/order/workgroup/facts.h"

void facts_learn(struct wave_group *group, const struct value *test)
{
    memmove(group->facts + 1, group->facts, (MAX_FACTS - 1) * sizeof(const struct value *));
    group->facts[0] = test;
    group->fact_count = MIN(group->fact_count + 1, MAX_FACTS);
}

const struct conditions *facts_with(struct condition_store *conditions, const struct wave_group *group,
                                    const struct value *test)
{
    const struct value *tests[MAX_FACTS + 1] = {test};
    unsigned count = 1;
    for (unsigned i = 0; i < group->fact_count; i++)
        if (group->facts[i]->leaves & test->leaves)
            tests[count++] = group->facts[i];
    return conditions_of(conditions, tests, count);
}

/* None if it takes a closer look. */
static unsigned plain_outcomes(const struct wave_group *group, const struct value *test,
                               const struct value *opposite)
{
    uint64_t leaves = 0;
    if (value_is_constant(test))
        return test->number ? MAY_HOLD : MAY_FAIL;
    for (unsigned i = 0; i < group->fact_count; i++) {
        if (group->facts[i] == test || group->facts[i] == opposite)
            return group->facts[i] == test ? MAY_HOLD : MAY_FAIL;
        leaves |= group->facts[i]->leaves;
    }
    return leaves & test->leaves ? 0 : MAY_HOLD | MAY_FAIL;
}

unsigned facts_outcomes(struct condition_store *conditions, struct value_store *store,
                        const struct wave_group *group, const struct value *test)
{
    const struct value *opposite = value_not(store, test);
    unsigned outcomes = plain_outcomes(group, test, opposite);
    if (outcomes)
        return outcomes;
    if (!facts_with(conditions, group, test))
        return MAY_FAIL;
    return facts_with(conditions, group, opposite) ? MAY_HOLD | MAY_FAIL : MAY_HOLD;
}

bool facts_imply(struct condition_store *conditions, struct value_store *store,
                 const struct wave_group *group, const struct value *test)
{
    const struct value *opposite = value_not(store, test);
    unsigned outcomes = plain_outcomes(group, test, opposite);
    return outcomes ? outcomes == MAY_HOLD
                    : !facts_with(conditions, group, opposite) && facts_with(conditions, group, test);
}
