/* The low bits of a loop's counter, which are the same on every trip if it moves by an even step. */
#pragma once

#include "sim/check/paths/definitions.h"

struct loop_search {
    const struct inspection *inspection;
    struct value_store *store;
    const struct flow_sites *sites;
    struct definitions *definitions;
};

/* The bits of a scalar register that no trip changes, of the loop that starts at `head`. 0 if none does. */
uint32_t induction_fixed_bits(const struct loop_search *search, uint32_t head, unsigned reg);
