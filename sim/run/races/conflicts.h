/* Pairs of accesses to the same bytes that nothing orders. These are facts; intent/ says which are faults. */
#pragma once

#include "isa/modifiers.h"
#include "sim/run/races/shadow.h"

enum conflict_kind {
    CONFLICT_UNORDERED,
    CONFLICT_UNWAITED, /* The earlier wave let the later one go on, but with its access still in flight. */
    CONFLICT_STALE,    /* The write is complete, but a cache may hide it from the read. */
};

struct conflict_side {
    struct record_site site;
    uint32_t wave, tick;
    unsigned lane;
};

struct access_conflict {
    enum conflict_kind kind;
    enum space space;
    struct conflict_side earlier, later; /* As they issued. */
    enum scope needed;                   /* The narrowest scope that takes in both waves. */
    bool stores_agree;                   /* Both are stores, of the same bytes. */

    uint64_t address, cycle;
    uint32_t release; /* Where the earlier wave let the later one go on. */
    /* The later wave's latest barrier wait or flag load, and its latest invalidate. Either may be
     * NO_STATEMENT. */
    uint32_t acquire, invalidate;
    bool gl0_is_fresh, gl1_is_fresh; /* Whether each was invalidated after the write. */
};

/* Conflicts are of one sort if they differ only in their waves, lanes and addresses. A zeroed list is empty.
 */
struct conflicts {
    GPtrArray *list;   /* The first of each sort, in the order met. */
    GHashTable *sorts; /* The same, as a set. */
    bool is_cut_short; /* There were too many to keep. */
};

void conflicts_clear(struct conflicts *conflicts);
/* Returns the list's copy if the sort is new, for the caller to fill in from `address` on; otherwise NULL. */
struct access_conflict *conflicts_add(struct conflicts *conflicts, const struct access_conflict *conflict);

static inline bool conflicts_have(const struct conflicts *conflicts, const struct access_conflict *sort)
{
    return conflicts->sorts && g_hash_table_contains(conflicts->sorts, sort);
}

static inline unsigned conflicts_count(const struct conflicts *conflicts)
{
    return conflicts->list ? conflicts->list->len : 0;
}
