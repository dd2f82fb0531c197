/* The operations that only atomics have. `a` is what memory holds, and the result is what it holds next. */
#include "sim/exec/formulas/formula.h"

static uint64_t exchange(struct integers *in)
{
    return in->b;
}

static uint64_t compare_exchange(struct integers *in)
{
    return in->a == in->c ? in->b : in->a;
}

/* Each half is stored, less its top bit, if that bit is set. */
static uint64_t exchange_marked_halves(struct integers *in)
{
    uint64_t marks = in->b & 0x8000000080000000, replaced = (marks >> 31) * UINT32_MAX;
    return (in->a & ~replaced) | (in->b & replaced & ~marks);
}

static uint64_t subtract_from(struct integers *in)
{
    return in->b - in->a;
}

static uint64_t subtract_if_enough(struct integers *in)
{
    return in->a >= in->b ? in->a - in->b : in->a;
}

static uint64_t subtract_to_zero(struct integers *in)
{
    return in->a >= in->b ? in->a - in->b : 0;
}

static uint64_t increment(struct integers *in)
{
    return in->a >= in->b ? 0 : in->a + 1;
}

static uint64_t decrement(struct integers *in)
{
    return in->a == 0 || in->a > in->b ? in->b : in->a - 1;
}

static uint64_t clear_and_set(struct integers *in)
{
    return (in->a & ~in->b) | in->c;
}

const struct formula atomic_formulas[] = {
    {"swap", FIRST, {OLD, LAST}, .integer = exchange},
    {"storexchg", FIRST, {OLD, LAST}, .integer = exchange},
    {"cmpswap", FIRST, {OLD, LAST, LAST}, .integer = compare_exchange},
    {"cmpstore", FIRST, {OLD, LAST, LAST}, .integer = compare_exchange},
    {"condxchg32", FIRST, {OLD, LAST}, .integer = exchange_marked_halves},
    {"rsub", FIRST, {OLD, LAST}, .integer = subtract_from},
    {"cond_sub", FIRST, {OLD, LAST}, .integer = subtract_if_enough},
    {"sub_clamp", FIRST, {OLD, LAST}, .integer = subtract_to_zero},
    {"inc", FIRST, {OLD, LAST}, .integer = increment},
    {"dec", FIRST, {OLD, LAST}, .integer = decrement},
    {"mskor", FIRST, {OLD, LAST, LAST}, .integer = clear_and_set},
    {0},
};
