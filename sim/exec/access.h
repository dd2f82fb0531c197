/* Memory instructions: what one asks of memory, and what it does with the answer. */
#pragma once

#include "sim/exec/wave.h"

struct operation;

enum access_kind { ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC };

/* What is known of an access before it runs. */
struct access_form {
    enum access_kind kind;
    enum scope scope;
    uint8_t hint; /* The encoded th: */
    bool scalar;  /* Through the scalar cache. Each dword is presented as a lane of its own, from lane 0. */
    bool returns; /* A load or a returning atomic, which needs access_complete. */
};

enum space {
    SPACE_GLOBAL,
    SPACE_LDS,     /* Addresses are offsets into the workgroup's allocation. */
    SPACE_SCRATCH, /* Addresses are offsets into the lane's own private memory, with no swizzle. */
    SPACE_COUNT,
};

enum { MAX_ACCESS_PARTS = 4, MAX_ACCESS_WORDS = 4 };

/* Data on its way to or from memory, laid out like registers. A value of 1 or 2 bytes is in the low bits of
 * its word, and the other bits do not matter. */
struct access_data {
    uint32_t word[MAX_ACCESS_WORDS][MAX_LANES];
    struct unknown unknown;
};

/* One address for each lane. */
struct access_part {
    uint64_t lanes[SPACE_COUNT]; /* Disjoint. Only a flat instruction has lanes in several spaces. */
    uint64_t address[MAX_LANES]; /* Meaningful in those lanes only. */
};

struct access {
    /* Usually 1. A two-address DS instruction has 2, and a buffer access that is swizzled or partly out of
     * range has one for each dword. */
    unsigned part_count;
    unsigned size;  /* Bytes at each address: 1, 2, 4, 8, 12 or 16. */
    uint64_t lanes; /* The active ones. Those in no part failed a buffer's range check. */
    struct access_part parts[MAX_ACCESS_PARTS];
    /* What a store writes, or an atomic's operands. The engine puts what it read here, over them. */
    struct access_data data;
};

/* Where a part's data starts in `word`. */
static inline unsigned access_first_word(const struct access *access, unsigned part)
{
    return part * ((access->size + 3) / 4);
}

/* Fills in `access` from the wave's registers, which it leaves as they are. The data of lanes that failed a
 * range check is zeroed, and a load's `data.unknown` is cleared. Returns the unknown lanes of the addresses:
 * if there are any, the access cannot be performed. */
struct unknown access_describe(const struct operation *operation, struct wave *wave, struct access *access);

/* Writes `data` to the destination registers; `lanes` is the access's, as EXEC may have changed since.
 * Returns false if that made EXEC unknown. */
bool access_complete(const struct operation *operation, struct wave *wave, uint64_t lanes,
                     const struct access_data *data);

/* A load in which each lane's word N is the one at its `address` register + offsets[N], and goes to register
 * `result` + N. An engine may perform such a load by itself. */
struct lds_word_load {
    unsigned address, result;
    unsigned size; /* As in struct access. */
    unsigned word_count;
    uint32_t offsets[MAX_ACCESS_WORDS];
};

bool access_is_lds_word_load(const struct operation *operation, struct lds_word_load *load);

/* One lane's operands of an atomic, which is 4 or 8 bytes wide. */
struct atomic_operands {
    uint64_t value;
    uint64_t second; /* What a compare-and-swap expects, or the bits that ds_mskor sets; otherwise 0. */
};

struct atomic_operands atomic_operands(const struct operation *operation, const struct access *access,
                                       unsigned part, unsigned lane);
/* What memory holds after the atomic. The old value is what it returns. */
uint64_t atomic_apply(const struct operation *operation, uint64_t old, struct atomic_operands operands);
