/* The list of claims inside a scoreboard. Engines that only step need none of this. */
#pragma once

#include "sim/scoreboard.h"

enum claim_detail {
    DETAIL_LOW = 1 << 0, /* Only that half is written. */
    DETAIL_HIGH = 1 << 1,
    /* Vector memory results of one kind land in order before GFX12. */
    DETAIL_PLAIN = 1 << 2,
    DETAIL_SAMPLE = 1 << 3,
    DETAIL_BVH = 1 << 4,
    DETAIL_FLAT = 1 << 5,
    DETAIL_POINT_SAMPLE = 1 << 6,
    DETAIL_DISPUTED = 1 << 7, /* LLVM 22 would take the claim to be over. */
    DETAIL_KINDS = DETAIL_PLAIN | DETAIL_SAMPLE | DETAIL_BVH,
};

/* What a function does not wait for, by LLVM's calling convention. */
#define STREAMS_KEPT_BY_CALLS \
    (1U << STREAM_STORE | 1U << STREAM_ASYNC_LOAD | 1U << STREAM_ASYNC_STORE | 1U << STREAM_TENSOR)

enum { NO_BARRIER = INT8_MAX };

/* Makes the register sets exact again. */
void claims_refresh(struct scoreboard *board);

/* Adds the claim of an operation that has just been issued, in place of any like it. */
void claims_add(struct scoreboard *board, const struct claim *claim);

/* Counts one more operation in the stream, and drops what the counter's limit shows to be complete. */
void claims_age(struct scoreboard *board, const struct counter_rules *rules, enum stream stream);

/* Counts one more access that may be replayed, and that completes in the stream. */
void claims_age_replays(struct scoreboard *board, enum stream stream);

/* LLVM 22 takes a wait for N on any memory counter that is in use to be a wait for N on vm_vsrc too, even for
 * operations that are not on that counter. Call before the wait. */
void claims_dispute_sources(struct scoreboard *board, const struct counter_rules *rules,
                            const struct wait *wait);

typedef bool (*claim_test)(const struct claim *claim, const void *context);
void claims_drop_if(struct scoreboard *board, claim_test test, const void *context);
/* `streams` has a bit for each. */
void claims_drop_streams(struct scoreboard *board, uint32_t streams);
