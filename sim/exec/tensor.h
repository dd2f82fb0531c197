/* What a tensor load or store moves (CDNA5 ISA guide, section 10.11). */
#pragma once

#include "sim/exec/wave.h"

enum { TENSOR_GROUPS = 4, TENSOR_GROUP_WORDS = 8 };

/* Bytes that are contiguous on both sides. A load's run that is outside the tensor writes zeros, and a store
 * has no such runs. */
struct copy_run {
    uint64_t global;
    uint32_t lds, size;
    bool is_outside;
};

struct tensor_copy {
    GArray *runs; /* struct copy_run; the caller's, and emptied first. */
    bool arrives; /* When it is done, at the barrier cell at this LDS address: */
    uint32_t barrier;
};

/* The descriptor's registers, with zeros for a group that is left out. Returns what is unknown of them. */
struct unknown tensor_descriptor_read(const struct instruction *instruction, const struct wave *wave,
                                      uint32_t groups[TENSOR_GROUPS][TENSOR_GROUP_WORDS]);

/* False if it would move more than `most_bytes`, which no LDS could hold. */
bool tensor_describe(const uint32_t groups[TENSOR_GROUPS][TENSOR_GROUP_WORDS], bool is_load,
                     uint32_t most_bytes, struct tensor_copy *copy);
