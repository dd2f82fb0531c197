/* The adder behind the floating-point dot products and matrix instructions, as measured on a gfx1201.
 *
 * It is not a chain of IEEE additions. Products are exact, but each is then rounded down to 24 fraction bits
 * of the largest in its group; the groups and the accumulator are rounded down to a common unit in the same
 * way, and only their sum is rounded to nearest. MODE has no say, denormals are kept, and zero is positive.
 */
#pragma once

#include "sim/exec/number.h"

enum { DOT_WIDTH = 16 };

/* One factor of DOT_WIDTH products. */
struct dot_factors {
    int32_t significand[DOT_WIDTH]; /* Signed, with 12 fraction bits. */
    int32_t exponent[DOT_WIDTH];
};

struct dot_form {
    enum type factors; /* Either factor's type: only its width matters. */
    enum type result;
    bool saturates; /* FP16_OVFL */
};

void dot_split(enum type type, const uint32_t *bits, struct dot_factors *factors);

/* Sums are held as f32. These convert from and to a 16-bit result type. */
void dot_widen_sums(enum type type, uint32_t sums[DOT_WIDTH]);
void dot_narrow_sums(enum type type, uint32_t sums[DOT_WIDTH]);

/* A dot instruction: adds the products of a word's worth of `a` and `b`, lane by lane. */
void dot_add_lanes(const struct dot_form *form, const struct dot_factors *a, const struct dot_factors *b,
                   uint32_t sums[DOT_WIDTH]);
/* A matrix instruction: row R gains element R of a[k] times b[R * row_pitch + k], for `count` values of k. It
 * rounds after every two words' worth. */
void dot_add_rows(const struct dot_form *form, const struct dot_factors *a,
                  const struct dot_factors *const *b, unsigned row_pitch, unsigned count,
                  uint32_t (*sums)[DOT_WIDTH]);
