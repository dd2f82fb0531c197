/* Instructions that differ only in the numbers of their registers, offsets and constants have one pattern. */
#pragma once

#include "isa/disassembly/machine_code.h"

enum { MOST_FIELDS = 7 };

struct pattern_field {
    uint32_t value;
    uint32_t least, most; /* The values that are of the same kind: VGPRs, say, or negative offsets. */
    uint8_t bit;          /* Where it starts. It lies within one word. */
};

struct encoding_pattern {
    uint8_t bytes[LONGEST_ENCODING]; /* As many as the code has, with each field at its `least`. */
    unsigned field_count;
    struct pattern_field fields[MOST_FIELDS]; /* Only the last may lie beyond the instruction's end. */
};

/* Of the instruction that the code starts with, which is at most LONGEST_ENCODING bytes. A field is only a
 * guess by the format, and a given opcode may use its bits for something else. */
void encoding_pattern_find(const struct machine_code *code, struct encoding_pattern *pattern);

/* `bytes` hold the field at its `value`. */
void pattern_field_set(const struct pattern_field *field, uint32_t value, uint8_t *bytes);
