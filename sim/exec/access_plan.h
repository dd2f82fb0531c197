/* A memory instruction, decoded. */
#pragma once

#include "sim/exec/decoded.h"
#include "sim/exec/formulas/formula.h"
#include "sim/exec/place.h"

enum { BUFFER_DESCRIPTOR_WORDS = 4 };

enum addressing {
    ADDRESS_GLOBAL,  /* base + lane_offset + offset */
    ADDRESS_FLAT,    /* The same, in the space that the aperture of lane_offset says. */
    ADDRESS_SCRATCH, /* The same in 32 bits. */
    ADDRESS_LDS,     /* Likewise, with an offset for each part. */
    ADDRESS_BUFFER,  /* Through the descriptor, with base as the scalar offset. */
    ADDRESS_SCALAR,  /* base + lane_offset + offset, where lane_offset is scalar. */
    ADDRESS_SCALAR_BUFFER,
};

enum access_special {
    SPECIAL_NONE,
    SPECIAL_COUNTER, /* ds_append and ds_consume: one atomic by the number of lanes, whose result all get. */
    SPECIAL_TRANSPOSED,
};

/* Element N of lane L is element L % count of the lane that L and N pick, bit by bit. */
struct transposition {
    const char *key;
    uint8_t bits, count;   /* Of a lane's elements. */
    uint8_t by_lane[2];    /* What bits 3 and 4 of L add to the number of that lane, */
    uint8_t by_element[2]; /* and bits 2 and 3 of N. Its low two bits add themselves. */
};

struct access_plan {
    enum addressing addressing;
    enum access_special special;
    struct operand_place base, lane_offset, index;
    unsigned lane_unit; /* The bytes that lane_offset counts in. */
    bool is_gfx1250;
    uint16_t descriptor; /* The first of its four registers. */
    int32_t offset[2];
    unsigned part_count;
    unsigned size; /* Of a part; of all dwords together in a scalar load. */

    /* The registers that give each word of the data, and the fields that take each word of the result. */
    struct operand_place data[MAX_ACCESS_WORDS];
    unsigned data_words;
    struct operand_place result; /* The first of `result_words`. */
    unsigned result_words;
    enum type element; /* What a load narrower than a word is extended from; an atomic's type. */

    const struct formula *atomic;
    const struct transposition *transposition;
};

/* Fill in the parts of an access through a buffer descriptor. */
void buffer_describe(const struct access_plan *plan, const struct wave *wave, struct access *access);
void buffer_describe_scalar(const struct access_plan *plan, const struct wave *wave, struct access *access);
