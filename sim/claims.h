/* A scoreboard as a list of claims: how they are added, aged, retired and joined. */
#pragma once

#include "sim/effects.h"
#include "sim/register_bits.h"

/* One stream's claim on some registers; or with `count` 0, its youngest operation whose tag is `reg`. */
struct claim {
    uint32_t statement;
    uint32_t
        last_cause; /* Where paths have joined, the greatest of the statements that it stands for; else 0. */
    uint16_t reg, count;
    uint8_t stream;
    uint8_t hold;
    uint8_t detail;      /* Private to the scoreboard. */
    uint8_t done_stream; /* Sources are also free once the operation is complete. STREAM_COUNT for results. */
    /* Younger operations in those two streams. For gfx9's flat streams, the second counts those that are not
     * flat. */
    uint8_t age, done_age;
    /* Of a claim on a vector memory access's sources: younger accesses in the other of STREAM_LOAD and
     * STREAM_STORE. Sources are read and translated in order, so they are free once one of those is complete.
     * In STREAM_FLAT_VM: all younger accesses. */
    uint8_t other_age;
    int8_t barrier; /* The one whose signal will write SCC. */
    /* Of the VALU's claim: those of its registers that a later VALU instruction answers for, a bit each. */
    uint16_t superseded;
};

/* Asked before a claim is reported, since a board that stands for many paths may hold one that none of them
 * has. It may correct the claim's statement and age. */
struct claim_judge {
    bool (*may_be_pending)(void *context, struct claim *claim, uint32_t statement);
    void *context;
};

/* A zeroed scoreboard is that of a kernel at its start. Release it with scoreboard_clear. */
struct scoreboard {
    struct claim *claims;
    uint32_t count, capacity;
    /* At least the registers that are claimed as results, and as either results or sources. */
    uint64_t unreadable[REGISTER_WORDS], unwritable[REGISTER_WORDS];
    const struct claim_judge *judge; /* NULL for an engine that follows one path. */
    uint32_t index_offset;  /* M0, where the engine knows it, before a step that may index registers. */
    bool indexes_vgprs;     /* s_set_gpr_idx_on may be in force. */
    uint8_t vgpr_msbs;      /* As s_set_vgpr_msb gave them. */
    uint8_t uncertain_msbs; /* The bits of those on which the paths to here differ. */
    bool holds_registers;   /* The sets may not be empty. */
    bool shares_registers;  /* Two claims may be on the same one. */
    bool expert_mode;
};

void scoreboard_clear(struct scoreboard *board);
/* Clears and frees one from g_new, as a GDestroyNotify. */
void scoreboard_free(void *board);
void scoreboard_copy(struct scoreboard *to, const struct scoreboard *from);

void scoreboard_wait(struct scoreboard *board, const struct counter_rules *rules, const struct wait *wait);

/* Makes `into` cover the paths of both. Returns whether it changed. */
bool scoreboard_join(struct scoreboard *into, const struct scoreboard *from);

static inline bool claim_marks(const struct claim *claim, unsigned operations)
{
    return claim->count == 0 && (operations >> tag_operation(claim->reg) & 1);
}

static inline uint32_t claim_last_cause(const struct claim *claim)
{
    return MAX(claim->statement, claim->last_cause);
}

/* Tightens `wait` to the weakest that retires the claim. */
void claim_mend(const struct claim *claim, const struct counter_rules *rules, struct wait *wait);

enum claim_detail {
    DETAIL_LOW = 1 << 0, /* Only that half is written. */
    DETAIL_HIGH = 1 << 1,
    /* Vector memory results of one kind land in order before GFX12. */
    DETAIL_PLAIN = 1 << 2,
    DETAIL_SAMPLE = 1 << 3,
    DETAIL_BVH = 1 << 4,
    DETAIL_FLAT = 1 << 5,
    DETAIL_POINT_SAMPLE = 1 << 6,
    DETAIL_DISPUTED = 1 << 7, /* By one account the claim is over. */
    DETAIL_KINDS = DETAIL_PLAIN | DETAIL_SAMPLE | DETAIL_BVH,
};

/* What a function does not wait for, by LLVM's calling convention. */
#define STREAMS_KEPT_BY_CALLS                                                                    \
    (STREAM_BIT(STREAM_STORE) | STREAM_BIT(STREAM_ASYNC_LOAD) | STREAM_BIT(STREAM_ASYNC_STORE) | \
     STREAM_BIT(STREAM_TENSOR))

enum { NO_BARRIER = INT8_MAX };

/* Whether two claims differ only in their statements and ages. */
bool claims_are_alike(const struct claim *a, const struct claim *b);

/* Makes the register sets exact again. */
void claims_refresh(struct scoreboard *board);

/* Adds the claim of an operation that has just been issued, in place of any like it. */
void claims_add(struct scoreboard *board, const struct claim *claim);

/* Counts one more operation in the stream, and drops what the counter's limit shows to be complete. */
void claims_age(struct scoreboard *board, const struct counter_rules *rules, enum stream stream);

/* Counts one more vector memory access, which completes in the stream, against the sources of others. */
void claims_age_sources(struct scoreboard *board, enum stream stream);

/* An access whose address is translated has surely read that, but LLVM waits on vm_vsrc all the same. */
void claims_dispute_sources(struct scoreboard *board, const struct wait *wait);

typedef bool (*claim_test)(const struct claim *claim, const void *context);
void claims_drop_if(struct scoreboard *board, claim_test test, const void *context);
void claims_drop_streams(struct scoreboard *board, uint64_t streams);
