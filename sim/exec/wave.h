/* The architectural state of a GFX12 wave: what its instructions can read and write. */
#pragma once

#include "base/bits.h"
#include "isa/program.h"

/* An instruction can name 256 VGPRs. gfx1250 has four banks of them. */
enum { MAX_LANES = 64, MAX_VGPRS = 256, MAX_BANKED_VGPRS = 1024, TTMP_COUNT = 16 };

static inline unsigned kernel_lanes(const struct function *kernel)
{
    return kernel->wave64 ? MAX_LANES : MAX_LANES / 2;
}

static inline unsigned target_vgprs(const struct target *target)
{
    return target->family == FAMILY_GFX125X ? MAX_BANKED_VGPRS : MAX_VGPRS;
}

static inline bool register_is_trap_temporary(unsigned reg)
{
    return reg - REG_TTMP < TTMP_COUNT;
}

/* Generic addresses whose upper half is one of these reach LDS, or the lane's own scratch memory. */
enum { SHARED_APERTURE = 0x10000, PRIVATE_APERTURE = 0x20000 };
/* On gfx1250, the upper half of an address in scratch is this, plus the number of the lane that it is of. */
enum { FLAT_SCRATCH_BASE = 0x10000000, FLAT_SCRATCH_LANE_SHIFT = 20 };

/* Which lanes of a value are not known, and the statement that is to blame. */
struct unknown {
    uint64_t lanes; /* 0 if all are known. A scalar register is unknown in all lanes or in none. */
    uint32_t origin;
};

static inline struct unknown unknown_either(struct unknown a, struct unknown b)
{
    return (struct unknown){a.lanes | b.lanes, a.lanes ? a.origin : b.origin};
}

static inline struct unknown unknown_within(struct unknown unknown, uint64_t lanes)
{
    return (struct unknown){unknown.lanes & lanes, unknown.origin};
}

/* A vector register that programs cannot name. It holds a source after its lanes have been permuted. */
enum { REG_PERMUTED = REG_VGPR - 1 };

struct wave {
    /* By register number (isa/registers.h). SCC is 0 or 1. Launch code sets EXEC, which starts at 0. */
    uint32_t scalar[REG_SCC + 1];
    uint32_t mode;  /* The MODE register. */
    unsigned lanes; /* 32 or 64 */
    unsigned vgpr_count;
    void *storage;           /* What `vector` lies in. */
    uint32_t *vector;        /* Use wave_vgpr. */
    struct unknown *unknown; /* By register number. NULL until the first unknown value appears. */

    /* What s_getreg and s_sendmsg_rtn report, for an engine to keep up to date if it cares. */
    uint64_t clock;
    uint32_t hardware_id;    /* HW_ID1 */
    uint32_t cluster_status; /* IB_STS2 on gfx1250: 0 outside a cluster. */
};

/* All registers start at zero, and MODE as the descriptor asks. */
void wave_init(struct wave *wave, bool wave64, const struct descriptor *descriptor);
/* The same for a wave that is zeroed or has been used. It keeps the storage of its VGPRs if it can. */
void wave_restart(struct wave *wave, bool wave64, const struct descriptor *descriptor);
void wave_clear(struct wave *wave);

/* VGPRs are allocated as they are reached, so pointers to them go stale whenever an instruction runs. */
void wave_grow(struct wave *wave, unsigned vgpr_count);

/* The lanes of v`index`. Consecutive registers are `wave->lanes` words apart. */
static inline uint32_t *wave_vgpr(struct wave *wave, unsigned index)
{
    if (G_UNLIKELY(index >= wave->vgpr_count))
        wave_grow(wave, index + 1);
    return wave->vector + (size_t)index * wave->lanes;
}

/* Those lanes, or the one word of a scalar register. */
static inline uint32_t *wave_words(struct wave *wave, unsigned reg)
{
    return register_is_vector(reg) ? wave_vgpr(wave, reg - REG_VGPR) : &wave->scalar[reg];
}

/* A VGPR's lanes by register number, for one that is known to be allocated. */
static inline uint32_t *wave_register(const struct wave *wave, unsigned reg)
{
    return wave->vector + ((ptrdiff_t)reg - REG_VGPR) * wave->lanes;
}

static inline uint64_t wave_all_lanes(const struct wave *wave)
{
    return wave->lanes == 64 ? UINT64_MAX : UINT32_MAX;
}

/* The lane mask that starts at a scalar register. */
static inline uint64_t wave_mask(const struct wave *wave, unsigned reg)
{
    return wave->scalar[reg] | (wave->lanes == 64 ? (uint64_t)wave->scalar[reg + 1] << 32 : 0);
}

static inline void wave_set_mask(struct wave *wave, unsigned reg, uint64_t mask)
{
    wave->scalar[reg] = (uint32_t)mask;
    if (wave->lanes == 64)
        wave->scalar[reg + 1] = (uint32_t)(mask >> 32);
}

static inline uint64_t wave_exec(const struct wave *wave)
{
    return wave_mask(wave, REG_EXEC);
}

static inline struct unknown wave_unknown(const struct wave *wave, unsigned reg)
{
    return wave->unknown ? wave->unknown[reg] : (struct unknown){0};
}

/* The lanes in which any of `count` consecutive registers is unknown. */
static inline struct unknown wave_unknown_range(const struct wave *wave, unsigned first, unsigned count)
{
    struct unknown unknown = {0};
    for (unsigned i = 0; wave->unknown && i < count; i++)
        unknown = unknown_either(unknown, wave->unknown[first + i]);
    return unknown;
}

/* Records that `written` lanes of a register have a new value, of which `value.lanes` are unknown. */
void wave_set_unknown(struct wave *wave, unsigned reg, uint64_t written, struct unknown value);

static inline void wave_set_scc(struct wave *wave, bool value)
{
    wave->scalar[REG_SCC] = value;
    wave_set_unknown(wave, REG_SCC, UINT64_MAX, (struct unknown){0});
}

#define FOR_EACH_LANE(lane, mask) FOR_EACH_BIT(lane, mask)
