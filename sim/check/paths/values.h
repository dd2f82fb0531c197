/* The values of a function's registers on all paths at once. Each is worked out when it is first asked for,
 * from the statements that it depends on, so a pass that asks nothing pays nothing. */
#pragma once

#include "sim/check/flow/graph.h"
#include "sim/check/values/formulas.h"
#include "sim/check/values/launch.h"

/* It lives as long as the inspection's routines. */
const struct launch_state *values_launch_state(struct inspection *inspection);

/* Just before the statement, in the lanes that are active there. Never NULL. */
const struct value *value_of_register(struct inspection *inspection, uint32_t statement, unsigned reg);
const struct value *value_of_operand(struct inspection *inspection, uint32_t statement,
                                     const struct operand *operand, unsigned word);

/* The setting of s_set_vgpr_msb before a statement, or -1 if it is not known. */
int values_banks_at(struct inspection *inspection, uint32_t statement);
/* What it can be after one. */
struct numbers values_banks_after(struct inspection *inspection, uint32_t statement);

/* What those of its bits that are in the mask can be, over all paths and choices. */
struct numbers value_numbers(struct inspection *inspection, const struct value *value, uint32_t mask);

/* Whether any of the values that it is computed from, through joins and through results with no formula,
 * meets the test. The address of a load is not followed. True also if there are too many to tell. */
typedef bool (*leaf_test)(void *context, const struct value *leaf);
bool value_depends_on(struct inspection *inspection, const struct value *value, leaf_test test,
                      void *context);
