#include "sim/check/values/numbers.h"

#include <glib.h>

/* Every bit from the highest that is set downwards. */
static uint32_t smeared(uint32_t bits)
{
    return bits ? UINT32_MAX >> __builtin_clz(bits) : 0;
}

/* The bits below the lowest that is set. */
static uint32_t below_lowest(uint32_t bits)
{
    return ~bits & (bits - 1);
}

static uint32_t span_of_run(struct numbers set)
{
    return set.last - set.first;
}

/* The first number from `start` on, wrapping round, that has the bits. */
static inline uint32_t next_with_bits(uint32_t start, uint32_t zeros, uint32_t ones)
{
    uint32_t known = zeros | ones;
    if (!((start ^ ones) & known))
        return start;
    uint32_t wrong = smeared((start ^ ones) & known), highest = wrong ^ wrong >> 1;
    if (ones & highest)
        return (start & ~wrong) | ones;
    return (((start | known | wrong) + 1) & ~known) | ones;
}

struct numbers numbers_of(uint32_t first, uint32_t last, uint32_t zeros, uint32_t ones)
{
    if (last - first == UINT32_MAX)
        first = 0, last = UINT32_MAX;
    uint32_t start = next_with_bits(first, zeros, ones), end = ~next_with_bits(~last, ones, zeros);
    if ((zeros & ones) || start - first > last - first)
        return NO_NUMBERS;
    uint32_t shared = start <= end ? ~smeared(start ^ end) : 0;
    return (struct numbers){start, end, zeros | (~start & shared), ones | (start & shared)};
}

static bool run_includes(struct numbers whole, struct numbers part)
{
    return span_of_run(whole) == UINT32_MAX ||
           (uint64_t)(part.first - whole.first) + span_of_run(part) <= span_of_run(whole);
}

bool numbers_include(struct numbers whole, struct numbers part)
{
    if (numbers_are_none(part))
        return true;
    if ((whole.zeros & ~part.zeros) || (whole.ones & ~part.ones) || !numbers_have(whole, part.first) ||
        !numbers_have(whole, part.last))
        return false;
    return run_includes(whole, part) ||
           numbers_are_none(numbers_intersect(part, numbers_between(whole.last + 1, whole.first - 1)));
}

struct numbers numbers_intersect(struct numbers a, struct numbers b)
{
    uint32_t zeros = a.zeros | b.zeros, ones = a.ones | b.ones;
    if (zeros & ones)
        return NO_NUMBERS;
    if ((span_of_run(a) == UINT32_MAX && !(a.zeros | a.ones)) || numbers_equal(a, b))
        return b;
    if (span_of_run(b) == UINT32_MAX && !(b.zeros | b.ones))
        return a;
    /* Measured from the start of `a`, which then does not wrap. */
    uint32_t end = span_of_run(a), first = b.first - a.first, last = b.last - a.first;
    struct numbers late = NO_NUMBERS;
    if (first <= end)
        late = numbers_of(b.first, first <= last && last < end ? b.last : a.last, zeros, ones);
    if (first <= last)
        return late;
    return numbers_unite(numbers_of(a.first, last < end ? b.last : a.last, zeros, ones), late);
}

struct numbers numbers_unite(struct numbers a, struct numbers b)
{
    if (numbers_are_none(a) || numbers_are_none(b))
        return numbers_are_none(a) ? b : a;
    const struct numbers runs[] = {a, b, {a.first, b.last}, {b.first, a.last}};
    struct numbers best = ALL_NUMBERS;
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++)
        if (span_of_run(runs[i]) < span_of_run(best) && run_includes(runs[i], a) && run_includes(runs[i], b))
            best = runs[i];
    return numbers_of(best.first, best.last, a.zeros & b.zeros, a.ones & b.ones);
}

struct numbers numbers_add(struct numbers a, struct numbers b)
{
    /* A bit is known where both sources' are, and the least and the greatest sum carry alike. */
    uint32_t least = a.ones + b.ones, most = ~a.zeros + ~b.zeros;
    uint32_t known = (a.zeros | a.ones) & (b.zeros | b.ones) & ~(least ^ most);
    if ((uint64_t)span_of_run(a) + span_of_run(b) > UINT32_MAX)
        return numbers_with_bits(~least & known, least & known);
    return numbers_of(a.first + b.first, a.last + b.last, ~least & known, least & known);
}

struct numbers numbers_negate(struct numbers a)
{
    return numbers_add((struct numbers){~a.last, ~a.first, a.ones, a.zeros}, numbers_just(1));
}

static struct numbers scaled(struct numbers a, uint32_t factor)
{
    if (factor > SIGN_BIT)
        return numbers_negate(scaled(a, -factor));
    bool is_shift = (factor & (factor - 1)) == 0;
    uint32_t zeros = is_shift ? a.zeros * factor | (factor - 1) : 0, ones = is_shift ? a.ones * factor : 0;
    return (uint64_t)span_of_run(a) * factor > UINT32_MAX
               ? numbers_with_bits(zeros, ones)
               : numbers_of(a.first * factor, a.last * factor, zeros, ones);
}

struct numbers numbers_multiply(struct numbers a, struct numbers b)
{
    uint64_t low_a = below_lowest(~(a.zeros | a.ones)), low_b = below_lowest(~(b.zeros | b.ones));
    uint64_t even_a = below_lowest(~a.zeros), even_b = below_lowest(~b.zeros);
    uint32_t known = ((low_a + 1) * (even_b + 1) - 1) & ((low_b + 1) * (even_a + 1) - 1),
             low = a.ones * b.ones;
    struct numbers product = numbers_with_bits(~low & known, low & known);
    if (numbers_are_one(b))
        return numbers_intersect(scaled(a, b.ones), product);
    if ((uint64_t)numbers_most(a) * numbers_most(b) > UINT32_MAX)
        return product;
    return numbers_of(numbers_least(a) * numbers_least(b), numbers_most(a) * numbers_most(b), product.zeros,
                      product.ones);
}

struct numbers numbers_and(struct numbers a, struct numbers b)
{
    return numbers_of(0, MIN(numbers_most(a), numbers_most(b)), a.zeros | b.zeros, a.ones & b.ones);
}

struct numbers numbers_or(struct numbers a, struct numbers b)
{
    return numbers_of(MAX(numbers_least(a), numbers_least(b)), UINT32_MAX, a.zeros & b.zeros,
                      a.ones | b.ones);
}

struct numbers numbers_xor(struct numbers a, struct numbers b)
{
    if (b.ones == UINT32_MAX)
        return (struct numbers){~a.last, ~a.first, a.ones, a.zeros};
    return numbers_with_bits((a.zeros & b.zeros) | (a.ones & b.ones),
                             (a.zeros & b.ones) | (a.ones & b.zeros));
}

struct numbers numbers_shift_right(struct numbers a, struct numbers b)
{
    if (!numbers_are_one(b))
        return numbers_between(0, numbers_most(a));
    unsigned by = b.ones % 32;
    return numbers_of(numbers_least(a) >> by, numbers_most(a) >> by, a.zeros >> by, a.ones >> by);
}
