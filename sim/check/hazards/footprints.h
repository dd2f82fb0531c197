/* What an instruction or a whole block has to do with, so that a pass can skip what does not concern it. */
#pragma once

#include "sim/check/hazards/profiles.h"
#include "sim/check/hazards/scalar_set.h"

enum footprint_flag {
    FOOTPRINT_KNOWN = 1 << 0,
    FOOTPRINT_SCC = 1 << 1,
    FOOTPRINT_SETS_BANKS = 1 << 2,
    FOOTPRINT_INDEXES = 1 << 3,
    FOOTPRINT_DEALLOCATES = 1 << 4,
    FOOTPRINT_NEXT_BANK = 1 << 5, /* An operand runs on past v255. */
    FOOTPRINT_READS_ON = 1 << 6,
};

enum { SCALAR_WORDS = 2, VGPR_WORDS = 4 };

/* It fills one line of the processor's cache. */
struct footprint {
    uint64_t scalars[SCALAR_WORDS],
        vgprs[VGPR_WORDS]; /* A bit for each that is read or written, in bank 0. */
    /* The rows of the table of wait states whose first side it may be, and whose second; two to a bit. */
    uint32_t opens, meets;
    uint16_t flags;
    uint16_t agpr_end, agprs_from_top; /* One past the highest; and how far the lowest is below the last. */
};

const struct footprint *footprint_learn(struct inspection *inspection, uint32_t statement);

static inline const struct footprint *footprint_at(struct inspection *inspection, uint32_t statement)
{
    const struct footprint *known =
        &inspection->workspace->hazard_cache->footprints[instruction_at(inspection, statement)->id];
    return known->flags ? known : footprint_learn(inspection, statement);
}

const struct scalar_use *scalar_use_learn(struct inspection *inspection,
                                          const struct instruction *instruction);

static inline const struct scalar_use *scalar_use_of(struct inspection *inspection,
                                                     const struct instruction *instruction)
{
    const struct scalar_use *known =
        inspection->workspace->hazard_cache->scalar_uses[inspection->rules.wave64][instruction->id];
    return known ? known : scalar_use_learn(inspection, instruction);
}

/* Of all the statements of a block. It stays valid until the next call. */
const struct footprint *block_footprint(struct inspection *inspection, uint32_t first, uint32_t end);

/* Of all that the function can reach. */
struct footprint function_footprint(struct inspection *inspection);

/* One past the highest of the first `count` bits that is set. */
static inline unsigned bits_end(const uint64_t *bits, unsigned count)
{
    for (unsigned word = (count + 63) / 64; word-- > 0;) {
        uint64_t wanted =
            bits[word] & (count - 64 * word < 64 ? (UINT64_C(1) << count % 64) - 1 : UINT64_MAX);
        if (wanted)
            return 64 * word + 64 - __builtin_clzll(wanted);
    }
    return 0;
}

/* Sets up the workspace's cache, if it has none yet. */
void hazard_cache_prepare(struct inspection *inspection);
