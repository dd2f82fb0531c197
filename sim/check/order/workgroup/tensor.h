/* The LDS side of a tensor descriptor (CDNA5 ISA guide, section 10.11.4). */
#pragma once

#include "sim/check/order/workgroup/byte_reach.h"

/* X(name, group, first bit, bits) */
#define TENSOR_FIELD_LIST(X)                                         \
    X(COUNT, 0, 0, 2)                                                \
    X(GATHERS, 0, 31, 1)                                             \
    X(LDS_ADDRESS, 0, 32, 32)                                        \
    X(DATA_SIZE, 1, 16, 2)                                           \
    X(ARRIVES, 1, 18, 1)                                             \
    X(ITERATES, 1, 19, 1)                                            \
    X(PADS, 1, 20, 1)                                                \
    X(PAD_INTERVAL, 1, 22, 3)                                        \
    X(PAD_AMOUNT, 1, 25, 7)                                          \
    X(TILE_0, 1, 112, 16)                                            \
    X(TILE_1, 1, 128, 16)                                            \
    X(TILE_2, 1, 144, 16)                                            \
    X(LDS_INCREMENT, 2, 32, 32)                                      \
    X(TILE_3, 2, 112, 16) /* Or the number of further iterations. */ \
    X(TILE_4, 3, 80, 16)

enum tensor_field {
#define X(name, group, first, bits) TENSOR_##name,
    TENSOR_FIELD_LIST(X)
#undef X
        TENSOR_FIELD_COUNT
};

/* One wave's. Where a field has its bit in `bounded`, it is only the most that it can be. */
struct tensor_descriptor {
    uint32_t fields[TENSOR_FIELD_COUNT];
    uint32_t bounded;
    bool is_load;
};

/* Appends the struct byte_run of the copy. False if it may reach less than those. */
bool tensor_runs(const struct tensor_descriptor *descriptor, uint32_t waves, GArray *runs);
