#include "sim/check/flow/range.h"

#include <glib.h>

static uint32_t low_mask(unsigned count)
{
    return count >= 32 ? UINT32_MAX : (UINT32_C(1) << count) - 1;
}

static unsigned trailing_zeros(uint32_t number)
{
    return number ? __builtin_ctz(number) : 32;
}

/* Every bit up to the number's highest. */
static uint32_t smeared(uint32_t number)
{
    return number ? UINT32_MAX >> __builtin_clz(number) : 0;
}

static unsigned known_zeros(struct value_range range)
{
    return MIN(range.low_bit_count, trailing_zeros(range.low_bits));
}

struct value_range range_unknown(void)
{
    return (struct value_range){.most = UINT32_MAX};
}

struct value_range range_constant(uint32_t number)
{
    return (struct value_range){number, number, number, number, BASE_NONE, 32, true};
}

struct value_range range_of_ids(uint32_t most)
{
    return (struct value_range){.most = most, .first_known = true};
}

/* Bounds that wrap round together still hold. */
static struct value_range bounded(uint64_t least, uint64_t most, uint32_t low_bits, unsigned low_bit_count)
{
    bool holds = least >> 32 == most >> 32;
    return (struct value_range){.least = holds ? least : 0,
                                .most = holds ? most : UINT32_MAX,
                                .low_bits = low_bits & low_mask(low_bit_count),
                                .low_bit_count = MIN(low_bit_count, 32)};
}

static struct value_range with_first(struct value_range result, struct value_range a, struct value_range b,
                                     uint32_t first)
{
    result.first_known = a.first_known && b.first_known;
    result.first = result.first_known ? first : 0;
    return result;
}

/* Only addition can carry a base along. */
static struct value_range plain(struct value_range range)
{
    return range.base == BASE_NONE ? range : range_unknown();
}

struct value_range range_add(struct value_range a, struct value_range b)
{
    if (a.base && b.base)
        return range_unknown();
    struct value_range sum = bounded((uint64_t)a.least + b.least, (uint64_t)a.most + b.most,
                                     a.low_bits + b.low_bits, MIN(a.low_bit_count, b.low_bit_count));
    sum.base = a.base | b.base;
    return with_first(sum, a, b, a.first + b.first);
}

struct value_range range_subtract(struct value_range a, struct value_range b)
{
    b = plain(b);
    struct value_range negated = bounded(-(uint64_t)b.most, -(uint64_t)b.least, -b.low_bits, b.low_bit_count);
    return range_add(a, with_first(negated, b, b, -b.first));
}

struct value_range range_multiply(struct value_range a, struct value_range b)
{
    a = plain(a);
    b = plain(b);
    unsigned low_bit_count = MIN(a.low_bit_count + known_zeros(b), b.low_bit_count + known_zeros(a));
    return with_first(bounded((uint64_t)a.least * b.least, (uint64_t)a.most * b.most, a.low_bits * b.low_bits,
                              low_bit_count),
                      a, b, a.first * b.first);
}

struct value_range range_shift_left(struct value_range a, struct value_range b)
{
    return range_is_constant(b) ? range_multiply(a, range_constant(UINT32_C(1) << b.least % 32))
                                : range_unknown();
}

struct value_range range_shift_right(struct value_range a, struct value_range b)
{
    a = plain(a);
    if (!range_is_constant(b))
        return bounded(0, a.most, 0, 0);
    unsigned by = b.least % 32;
    return with_first(bounded(a.least >> by, a.most >> by, a.low_bits >> by, MAX(a.low_bit_count, by) - by),
                      a, b, a.first >> by);
}

/* The bits that are sure to be 0 and sure to be 1: the low ones, and those that both bounds start with. */
struct bits {
    uint32_t zeros, ones;
};

static struct bits bits_of(struct value_range range)
{
    range = plain(range);
    uint32_t high = ~smeared(range.least ^ range.most), low = low_mask(range.low_bit_count);
    return (struct bits){(~range.least & high) | (~range.low_bits & low),
                         (range.least & high) | range.low_bits};
}

static struct value_range from_bits(struct bits bits, uint32_t most)
{
    return bounded(bits.ones, MIN(~bits.zeros, most), bits.ones, trailing_zeros(~(bits.zeros | bits.ones)));
}

struct value_range range_and(struct value_range a, struct value_range b)
{
    struct bits x = bits_of(a), y = bits_of(b);
    a = plain(a);
    b = plain(b);
    return with_first(from_bits((struct bits){x.zeros | y.zeros, x.ones & y.ones}, MIN(a.most, b.most)), a, b,
                      a.first & b.first);
}

struct value_range range_or(struct value_range a, struct value_range b)
{
    struct bits x = bits_of(a), y = bits_of(b);
    a = plain(a);
    b = plain(b);
    if ((~x.zeros & ~y.zeros) == 0)
        return range_add(a, b);
    return with_first(from_bits((struct bits){x.zeros & y.zeros, x.ones | y.ones}, UINT32_MAX), a, b,
                      a.first | b.first);
}

struct value_range range_xor(struct value_range a, struct value_range b)
{
    struct bits x = bits_of(a), y = bits_of(b);
    a = plain(a);
    b = plain(b);
    struct bits result = {(x.zeros & y.zeros) | (x.ones & y.ones), (x.zeros & y.ones) | (x.ones & y.zeros)};
    return with_first(from_bits(result, UINT32_MAX), a, b, a.first ^ b.first);
}

struct value_range range_union(struct value_range a, struct value_range b)
{
    if (a.base != b.base)
        return range_unknown();
    unsigned agreed = MIN(MIN(a.low_bit_count, b.low_bit_count), trailing_zeros(a.low_bits ^ b.low_bits));
    struct value_range both = bounded(MIN(a.least, b.least), MAX(a.most, b.most), a.low_bits, agreed);
    both.base = a.base;
    return a.first == b.first ? with_first(both, a, b, a.first) : both;
}
