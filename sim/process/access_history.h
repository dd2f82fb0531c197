/* The bytes that each epoch of a stream has accessed, by block of memory. */
#pragma once

#include "sim/run/memory/footprint.h"
#include "sim/run/memory/pages.h"

enum { HISTORY_BLOCK_BYTES = 4096 };

/* Atomics, and loads and stores at the device's scope, are shared: two such never race. */
enum stream_access_kind {
    STREAM_READ,
    STREAM_WRITE,
    STREAM_SHARED_READ,
    STREAM_SHARED_WRITE,
    STREAM_ACCESS_KINDS
};

struct stream_access {
    enum stream_access_kind kind;
    uint32_t task, statement; /* The caller's names for who made it. */
};

/* An epoch of the timeline that has this entry in the clocks. */
struct timeline_point {
    unsigned entry;
    uint64_t epoch;
};

/* One epoch's accesses of one kind to one block. Masks have a bit for each of the block's lines. */
struct epoch_record {
    struct epoch_record *next; /* Of the same block. */
    struct timeline_point point;
    struct stream_access first;
    uint64_t filled; /* The lines that `first` has accessed whole. Copies and most kernels need no more. */
    uint64_t listed; /* Those that are in `lines`. */
    struct accessed_line *lines;
};

/* A zeroed one is empty. */
struct access_history {
    struct pages blocks;
    size_t count, count_to_sweep;
};

/* `bytes` lie within one block. Earlier epochs of the timeline give up those that they accessed alike, since
 * whatever races with them races with this too. Returns the first of the block's records. */
const struct epoch_record *history_add(struct access_history *history, struct extent bytes,
                                       struct stream_access access, struct timeline_point point);
/* Forgets the epochs that are over, if enough have been added since it last did. */
void history_sweep(struct access_history *history,
                   bool (*is_over)(struct timeline_point point, void *context), void *context);
void history_clear(struct access_history *history);

/* The first of `bytes` that the record has, and who reached its line first. False if it has none. */
bool record_find(const struct epoch_record *record, struct extent bytes, struct stream_access *access,
                 uint64_t *address);
