/* The fields of a tensor descriptor (CDNA5 ISA guide, section 10.11.4), as X(name, group, first bit, bits).
 */
#pragma once

/* Those that say which LDS a copy reaches. */
#define TENSOR_LDS_FIELD_LIST(X)                                     \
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

/* Gathering puts row numbers in groups 2 and 3. */
#define TENSOR_FIELD_LIST(X)                                                        \
    TENSOR_LDS_FIELD_LIST(X)                                                        \
    X(GLOBAL_ADDRESS, 0, 64, 57)                                                    \
    X(HAS_WIDE_ROWS, 0, 30, 1)                                                      \
    X(BARRIER, 1, 32, 16) /* Its LDS address, in units of 8 bytes. */               \
    X(SIDE_0, 1, 48, 32)                                                            \
    X(SIDE_1, 1, 80, 32)                                                            \
    X(STRIDE_0, 1, 160, 48)                                                         \
    X(STRIDE_1, 1, 208, 48)                                                         \
    X(SIDE_2, 2, 0, 32)                                                             \
    X(SIDE_3, 2, 32, 32)                                                            \
    X(STRIDE_2, 2, 64, 48) /* Or what each iteration adds to the global address. */ \
    X(STRIDE_3, 3, 0, 48)                                                           \
    X(SIDE_4, 3, 48, 32)

enum tensor_field {
#define X(name, group, first, bits) TENSOR_##name,
    TENSOR_FIELD_LIST(X)
#undef X
        TENSOR_FIELD_COUNT,
    TENSOR_LDS_FIELD_COUNT = TENSOR_GLOBAL_ADDRESS,
};
