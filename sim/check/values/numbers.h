/* Sets of 32-bit numbers. Every result covers all that the real operation could give. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define SIGN_BIT UINT32_C(0x80000000)

/* Those from `first` up to `last` that have the given bits. The run may wrap round, so that signed bounds and
 * "all but one" need no form of their own. */
struct numbers {
    uint32_t first, last;
    uint32_t zeros, ones;
};

#define ALL_NUMBERS ((struct numbers){0, UINT32_MAX, 0, 0})
#define NO_NUMBERS ((struct numbers){0, 0, UINT32_MAX, UINT32_MAX})

static inline struct numbers numbers_just(uint32_t number)
{
    return (struct numbers){number, number, ~number, number};
}

static inline bool numbers_are_none(struct numbers set)
{
    return set.zeros & set.ones;
}

static inline bool numbers_are_one(struct numbers set)
{
    return set.zeros == ~set.ones;
}

static inline bool numbers_have(struct numbers set, uint32_t number)
{
    return number - set.first <= set.last - set.first && !(number & set.zeros) && !(~number & set.ones);
}

static inline bool numbers_equal(struct numbers a, struct numbers b)
{
    return a.first == b.first && a.last == b.last && a.zeros == b.zeros && a.ones == b.ones;
}

/* The bounds as unsigned numbers. */
static inline uint32_t numbers_least(struct numbers set)
{
    return set.first <= set.last ? set.first : set.ones;
}

static inline uint32_t numbers_most(struct numbers set)
{
    return set.first <= set.last ? set.last : ~set.zeros;
}

struct numbers numbers_of(uint32_t first, uint32_t last, uint32_t zeros, uint32_t ones);

static inline struct numbers numbers_between(uint32_t first, uint32_t last)
{
    return numbers_of(first, last, 0, 0);
}

static inline struct numbers numbers_with_bits(uint32_t zeros, uint32_t ones)
{
    return numbers_of(0, UINT32_MAX, zeros, ones);
}

/* May be false although it is so. */
bool numbers_include(struct numbers whole, struct numbers part);
struct numbers numbers_intersect(struct numbers a, struct numbers b);
struct numbers numbers_unite(struct numbers a, struct numbers b);

/* These take sets that are not empty. A shift goes by the low five bits of `b`. */
struct numbers numbers_add(struct numbers a, struct numbers b);
struct numbers numbers_negate(struct numbers a);
struct numbers numbers_multiply(struct numbers a, struct numbers b);
struct numbers numbers_and(struct numbers a, struct numbers b);
struct numbers numbers_or(struct numbers a, struct numbers b);
struct numbers numbers_xor(struct numbers a, struct numbers b);
struct numbers numbers_shift_right(struct numbers a, struct numbers b);
