/* Bytes to be disassembled. */
#pragma once

#include "isa/target.h"

enum { WORD_SIZE = 4, LONGEST_ENCODING = 6 * WORD_SIZE, LONGEST_DISASSEMBLY = 512 };

struct machine_code {
    const struct target *target;
    bool wave64;
    const uint8_t *bytes;
    size_t size;
};
