/* Typed numbers, as a launch file gives them. */
#pragma once

#include "base/text.h"
#include "isa/types.h"

enum { MAX_DIMENSIONS = 8 };

struct number_array {
    enum type type;
    unsigned dimensions;
    uint64_t shape[MAX_DIMENSIONS];
    GBytes *bytes; /* NULL for zeros. */
};

/* NO_TYPE unless it is one that arrays and arguments may have: "u8" to "i64", "f16", "bf16", "f32" or "f64".
 */
enum type element_type_named(struct span name);
/* False unless the text is a number that the type holds. */
bool element_parse(const char *text, enum type type, uint64_t *bits);
double element_to_real(enum type type, uint64_t bits);
/* An integer type rounds down, and saturates. */
uint64_t element_from_real(enum type type, double real);
/* With every digit that matters. */
void element_append(GString *out, enum type type, uint64_t bits);

/* These saturate. */
uint64_t array_count(const struct number_array *array);
uint64_t array_size(const struct number_array *array);
uint64_t array_element(const struct number_array *array, uint64_t index);
