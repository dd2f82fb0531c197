/* What an instruction or a whole block has to do with, so that a pass can skip what does not concern it. */
#pragma once

#include "sim/check/inspection.h"
#include "sim/check/scalar_set.h"
#include "sim/register_bits.h"

enum footprint_flag {
    FOOTPRINT_KNOWN = 1 << 0,
    FOOTPRINT_READS_SCC = 1 << 1,
    FOOTPRINT_WRITES_SCC = 1 << 2,
    FOOTPRINT_SETS_BANKS = 1 << 3,
    FOOTPRINT_INDEXES = 1 << 4,
    FOOTPRINT_DEALLOCATES = 1 << 5,
    FOOTPRINT_UNLISTED =
        1 << 6, /* It has a register with no bit here: flat_scratch, say, or one past v255. */
    FOOTPRINT_READS_ON = 1 << 7,
    FOOTPRINT_WRITES_HALF_OF_VCC = 1 << 8,
};

enum { VGPR_WORDS = 4 };

struct footprint {
    scalar_set read, written;
    uint64_t vgprs[VGPR_WORDS]; /* A bit for each that is read or written, in bank 0. */
    /* The rows of the table of wait states whose first side it may be, and whose second. */
    uint64_t opens, meets;
    uint16_t flags;
    uint16_t agpr_end, agprs_from_top; /* One past the highest; and how far the lowest is below the last. */
};

/* What a thread keeps for a program and a wave size. */
struct footprint_cache {
    struct footprint *by_id; /* Of instructions. Each is zeroed until it is needed. */
    struct kept_block *blocks;
};

/* Sets the inspection's `footprints`. */
void footprints_prepare(struct inspection *inspection);

const struct footprint *footprint_learn(const struct inspection *inspection,
                                        const struct instruction *instruction);

static inline const struct footprint *footprint_of(const struct inspection *inspection,
                                                   const struct instruction *instruction)
{
    const struct footprint *known = &inspection->footprints[instruction->id];
    return known->flags ? known : footprint_learn(inspection, instruction);
}

static inline const struct footprint *footprint_at(const struct inspection *inspection, uint32_t statement)
{
    return footprint_of(inspection, instruction_at(inspection, statement));
}

/* Of all the statements of a block. It stays valid until the next call. */
const struct footprint *block_footprint(const struct inspection *inspection, uint32_t first, uint32_t end);

static inline void footprint_add(struct footprint *restrict all, const struct footprint *restrict one)
{
    all->read |= one->read;
    all->written |= one->written;
    for (unsigned word = 0; word < VGPR_WORDS; word++)
        all->vgprs[word] |= one->vgprs[word];
    all->opens |= one->opens;
    all->meets |= one->meets;
    all->flags |= one->flags;
    if (one->agpr_end) {
        all->agpr_end = MAX(all->agpr_end, one->agpr_end);
        all->agprs_from_top = MAX(all->agprs_from_top, one->agprs_from_top);
    }
}

/* Whether it may name a register of the set, with every bank at 0. */
static inline bool footprint_meets(const struct footprint *footprint, const uint64_t *set)
{
    scalar_set scalars = footprint->read | footprint->written;
    uint64_t met = (set[0] & (uint64_t)scalars) | (set[1] & (uint64_t)(scalars >> 64));
    met |=
        footprint->flags & (FOOTPRINT_UNLISTED |
                            (register_is_in(set, REG_SCC) ? FOOTPRINT_READS_SCC | FOOTPRINT_WRITES_SCC : 0));
    for (unsigned i = 0; i < VGPR_WORDS; i++)
        met |= set[REG_VGPR / 64 + i] & footprint->vgprs[i];
    for (unsigned reg = REG_COUNT - footprint->agprs_from_top, end = REG_AGPR + footprint->agpr_end;
         reg < end; reg += MOST_REGISTERS_TESTED)
        met |= registers_in(set, reg, MIN(end - reg, MOST_REGISTERS_TESTED));
    return met;
}

/* One past the highest VGPR. */
unsigned footprint_vgpr_end(const struct footprint *footprint);
