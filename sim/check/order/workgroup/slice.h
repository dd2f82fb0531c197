/* The part of a function that decides its addresses, lane masks and branches, up to its last tracked access
 * or barrier. That is a small part of a real kernel, and the walk computes nothing else. */
#pragma once

#include "base/arena.h"
#include "sim/check/flow/graph.h"

struct live_registers {
    unsigned count;
    struct live_register {
        uint16_t reg;
        bool is_lds_address;  /* An address in LDS is computed from it. */
        bool gives_remainder; /* Its low bits decide a branch, or it is a dividend. */
        uint8_t divisor;      /* If it is divided by a small odd number, as a ring's counter is; else 0. */
    } of[];
};

enum statement_role {
    ROLE_COMPUTES = 1 << 0, /* A live register. */
    ROLE_EVENT = 1 << 1,    /* A tracked access, or an operation on a barrier. */
    ROLE_COUNTS = 1 << 2,   /* It waits, or is on a counter. */
    ROLE_NARROWED = 1 << 3, /* EXEC may be narrowed, so what its results replace stays live. */
    ROLE_UPDATES = 1 << 4,  /* A vector register that it writes is live before it. */
    ROLE_ASSUMES = 1 << 5,  /* A wait is taken to stand before it. */
    ROLE_INDEXED = 1 << 6,  /* Between s_set_gpr_idx_on and _off. */
    ROLE_SCATTERS = 1 << 7, /* And the index applies to its result. */
};

struct statement_slice {
    uint8_t roles; /* enum statement_role */
    uint8_t vgpr_msbs;
};

struct slice {
    struct inspection *inspection;
    unsigned tracked;          /* An OPERATION_BIT for each kind of access. */
    GHashTable *assumed_waits; /* A struct wait by statement. */
    bool sleeps;               /* The function has an s_sleep, as a loop that polls does. */
    unsigned divisor;          /* The last that was met, for few functions have two. */
    GHashTable *blocks, *live_at;
    struct arena arena;
};

void slice_init(struct slice *slice, struct inspection *inspection, unsigned tracked,
                GHashTable *assumed_waits);
void slice_clear(struct slice *slice);

/* Whether it is a scalar instruction that keeps only the low bit or two of a register, tests one bit, or
 * starts a division by a small odd number. */
bool takes_remainder(const struct instruction *instruction);

/* For each statement of the block. NULL if no event can follow its start. */
const struct statement_slice *slice_of_block(const struct slice *slice, uint32_t block);
/* Whether the way out of such a block may decide which barrier comes next. */
bool slice_chooses_barrier(const struct slice *slice, uint32_t block);
/* Before the first statement of such a block, or at a wait for a barrier. */
const struct live_registers *slice_live_at(const struct slice *slice, uint32_t statement);
