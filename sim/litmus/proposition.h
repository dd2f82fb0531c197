/* A statement about a final state: the condition or the filter of a litmus test. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* An AND of nothing is `true`, and an OR of nothing `false`. */
enum proposition_kind { PROPOSITION_EQUAL, PROPOSITION_NOT, PROPOSITION_AND, PROPOSITION_OR };

struct proposition {
    enum proposition_kind kind;
    unsigned observable;
    uint64_t value;
    struct proposition *first_part, *next;
};

bool proposition_holds(const struct proposition *proposition, const uint64_t *state);
