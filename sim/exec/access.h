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
    uint64_t second;  /* What a compare-and-swap expects, or the bits that ds_mskor sets; otherwise 0. */
    unsigned flushes; /* The complement of what mode_denormals() gives. */
};

struct atomic_operands atomic_operands(const struct operation *operation, const struct access *access,
                                       unsigned part, unsigned lane);
/* Whether the atomic is a plain sum of 32-bit integers, which an engine may then work out by itself. */
bool atomic_adds_words(const struct operation *operation);

/* What memory holds after the atomic. The old value is what it returns. */
uint64_t atomic_apply(const struct operation *operation, uint64_t old, struct atomic_operands operands);
