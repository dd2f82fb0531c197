/* The GPUs that wavesim knows. */
#pragma once

#include "base/text.h"

#include <stdint.h>

/* Targets of one family have the same counters and ordering rules. In order of age. */
enum family {
    FAMILY_GFX9,
    FAMILY_GFX10_1,
    FAMILY_GFX10_3,
    FAMILY_GFX11,
    FAMILY_GFX120X,
    FAMILY_GFX125X,
    FAMILY_COUNT
};

/* Sets of families, for the rows of a table. */
enum {
    ON_GFX9 = 1 << FAMILY_GFX9,
    ON_GFX10 = 1 << FAMILY_GFX10_1 | 1 << FAMILY_GFX10_3,
    ON_GFX11 = 1 << FAMILY_GFX11,
    ON_GFX120X = 1 << FAMILY_GFX120X,
    ON_GFX125X = 1 << FAMILY_GFX125X,
    ON_GFX12 = ON_GFX120X | ON_GFX125X,
    ON_EVERY = (1 << FAMILY_COUNT) - 1,
};

enum target_feature {
    TARGET_AGPRS = 1 << 0,            /* Accumulation registers: gfx908 and later CDNA. */
    TARGET_GFX90A = 1 << 1,           /* gfx90a and later CDNA: TG_SPLIT and `buffer_wbl2`. */
    TARGET_GFX942 = 1 << 2,           /* The `sc0`, `sc1` and `nt` cache bits. */
    TARGET_SRAM_ECC = 1 << 3,         /* May run with SRAM ECC, where a d16 load writes both halves. */
    TARGET_POINT_SAMPLE = 1 << 4,     /* A point sample may overtake other samples. */
    TARGET_TRANS_USE_HAZARD = 1 << 5, /* A transcendental's result is not interlocked. */
    TARGET_GFX950 = 1 << 6,           /* Faster MFMAs, with longer waits after them. */
    TARGET_SLOW_WMMA = 1 << 7,        /* gfx1251's WMMAs take two to four times as long as gfx1250's. */
    TARGET_GFX117X = 1 << 8,          /* gfx11 with the WMMAs and 8-bit floats of gfx12. */
    TARGET_MODE_SETS_BANKS = 1 << 9,  /* A constant written to any field of MODE sets the VGPR banks too. */
};

struct target {
    const char *name;
    enum family family;
    unsigned features;
    uint8_t elf_machine; /* EF_AMDGPU_MACH */
};

extern const struct target targets[];
extern const unsigned target_count;

/* Takes "gfx1201", "gfx90a:xnack+" or a whole triple. NULL if the processor is not known. */
const struct target *target_find(struct span name);
const struct target *target_by_elf_machine(unsigned machine);
/* What lies between the triple and the feature suffixes (":xnack-", or "+xnack" in old files). */
struct span target_processor(struct span name);
/* Also for processors that are not among `targets`. NULL if the number means nothing. */
const char *target_name_of_elf_machine(unsigned machine);
/* A generic target's code runs on every processor of its kind. */
bool target_runs_on(const struct target *built_for, const struct target *processor);
const struct target *target_default(void);
/* Whether code is built to have its memory instructions replayed after a page fault. */
enum xnack { XNACK_UNSTATED, XNACK_ANY, XNACK_OFF, XNACK_ON };
/* What a name such as "gfx90a:xnack+" says of that. */
enum xnack target_xnack(struct span name);
/* Why `name` was not found, with a suggestion. The caller frees it. */
char *target_complaint(struct span name);

/* For sets of targets. */
static inline uint64_t target_bit(const struct target *target)
{
    return UINT64_C(1) << (target - targets);
}

static inline bool target_is_generic(const struct target *target)
{
    return g_str_has_suffix(target->name, "-generic");
}

static inline bool target_is_gfx12(const struct target *target)
{
    return target->family >= FAMILY_GFX120X;
}
