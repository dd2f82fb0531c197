/* Memory instructions: what one asks of memory, and what it does with the answer. */
#pragma once

#include "sim/exec/operation.h"

/* Fills in `access` from the wave's registers, which it leaves as they are. The data of lanes that failed a
 * range check is zeroed, and a load's `data.unknown` is cleared. Returns the unknown lanes of the addresses:
 * if there are any, the access cannot be performed. */
struct unknown access_describe(const struct operation *operation, struct wave *wave, struct access *access);

/* Of an atomic. */
uint64_t access_misaligned_lanes(const struct access *access);

/* Writes `data` to the destination registers; `lanes` is the access's, as EXEC may have changed since.
 * Returns false if that made EXEC unknown. */
bool access_complete(const struct operation *operation, struct wave *wave, uint64_t lanes,
                     const struct access_data *data);

/* A load whose lanes lie as far apart as the values of one VGPR say, or of a pair if it `is_wide`. An engine
 * may work out their addresses by itself, from that of lane 0. */
struct plain_load {
    enum space space;
    unsigned address;
    bool is_wide;
    uint32_t most; /* Past this, the register's value wraps round or counts as negative. */
    /* In LDS, each lane's word N is the one at its `address` + offsets[N], and goes to register `result` + N.
     */
    unsigned result, word_count;
    uint32_t offsets[MAX_ACCESS_WORDS];
};
bool access_is_plain_load(const struct operation *operation, struct plain_load *load);
/* A scalar load that fills its first operand with the words at an address. */
bool access_is_plain_scalar_load(const struct operation *operation);
/* Of lane 0, for a load of either kind from global memory. */
uint64_t plain_load_address(const struct operation *operation, const struct wave *wave);

/* One lane's operands of an atomic, which is 4 or 8 bytes wide. */
struct atomic_operands {
    uint64_t value;
    uint64_t second;  /* What a compare-and-swap expects, or the bits that ds_mskor sets; otherwise 0. */
    unsigned flushes; /* The complement of what mode_denormals() gives. */
};

struct atomic_operands atomic_operands(const struct operation *operation, const struct access *access,
                                       unsigned part, unsigned lane);
/* Whether the atomic is a plain sum of 32-bit integers, which an engine may then work out by itself. */
bool atomic_adds_words(const struct operation *operation);

/* What memory holds after the atomic. The old value is what it returns. */
uint64_t atomic_apply(const struct operation *operation, uint64_t old, struct atomic_operands operands);
