/* Arithmetic on sets of 32-bit numbers. Every result covers all that the real operation could give. */
#pragma once

#include "isa/registers.h"

#include <stdint.h>

enum {
    BASE_NONE,
    BASE_KERNARG_POINTER,
    BASE_ENTRY_REGISTER,                            /* Plus the register. */
    BASE_KERNARG = BASE_ENTRY_REGISTER + REG_COUNT, /* Plus the word's offset. */
};

/* An unknown but fixed `base`, plus a number from `least` to `most`, in every lane of every wave. */
struct value_range {
    uint32_t least, most;
    uint32_t low_bits; /* The number's low `low_bit_count` bits. */
    uint32_t first;    /* The number in work-item 0, if `first_known`. */
    uint16_t base;
    uint8_t low_bit_count;
    bool first_known;
};

struct value_range range_unknown(void);
struct value_range range_constant(uint32_t number);
struct value_range range_add(struct value_range a, struct value_range b);
struct value_range range_subtract(struct value_range a, struct value_range b);
struct value_range range_multiply(struct value_range a, struct value_range b);
struct value_range range_shift_left(struct value_range a, struct value_range b);
struct value_range range_shift_right(struct value_range a, struct value_range b);
struct value_range range_and(struct value_range a, struct value_range b);
struct value_range range_or(struct value_range a, struct value_range b);
struct value_range range_xor(struct value_range a, struct value_range b);
/* Either one. */
struct value_range range_union(struct value_range a, struct value_range b);
/* The numbers 0 to `most`, of which work-item 0 has 0. */
struct value_range range_of_ids(uint32_t most);

static inline bool range_is_constant(struct value_range range)
{
    return range.base == BASE_NONE && range.least == range.most;
}

/* Whether its base is the same in every lane. */
static inline bool range_base_is_uniform(struct value_range range)
{
    return range.base < BASE_ENTRY_REGISTER + REG_VGPR || range.base >= BASE_KERNARG;
}
