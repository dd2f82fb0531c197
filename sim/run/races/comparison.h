/* Compares one access with the earlier ones to its bytes, by what was waited for and never by timing. It
 * takes the weakest placement: every workgroup has a GL1 of its own that is a cache, and in WGP mode any two
 * waves may be on different CUs. */
#pragma once

#include "sim/run/launch/launch.h"
#include "sim/run/machine/gpu.h"
#include "sim/run/races/conflicts.h"
#include "sim/run/races/order/order.h"

/* What is the same for every access of a launch. */
struct comparer {
    struct conflicts *conflicts;
    struct record_pool *pool;
    enum scope workgroup_scope, device_scope; /* The narrowest that take in those waves. */
    enum scope past_first_cache;
    bool takes_long_way;
    /* The record's line, with what its write wrote in its bytes. It may be built in `image`. */
    const uint8_t *(*recall_store)(void *context, const struct access_event *now,
                                   const struct access_record *record, uint64_t line,
                                   uint8_t image[LINE_BYTES]);
    void *context;
    const struct prepared_launch *launch;
};

struct comparison {
    const struct comparer *comparer;
    const struct access_event *event;
    const struct wave_order *order;
    struct record_site site;

    /* What it has found: a write that a read is not ordered after, and the start of what that wrote. */
    bool reads_unordered;
    uint32_t value_written;
};

/* Adds the conflicts of one piece of the access. A plain store covers the records that it is ordered after.
 */
void compare_piece(struct comparison *comparison, const struct line_piece *piece, struct shadow_line *line);
