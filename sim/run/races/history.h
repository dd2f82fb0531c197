/* The accesses to a word that a later one may conflict with, newest first. Words that were accessed together
 * share a history, which then never changes, and an access is judged once for all of them. */
#pragma once

#include "sim/exec/access.h"
#include "sim/run/races/clock.h"

enum record_flag {
    RECORD_SCALAR = 1 << 0,
    RECORD_UNIFORM = 1 << 1,       /* All its lanes had one address. */
    RECORD_IN_WINDOW = 1 << 2,     /* Its wave was between a barrier's signal and wait. */
    RECORD_AFTER_ACQUIRE = 1 << 3, /* Its wave had read a flag or a lock before. */
    /* It is atomic towards every wave that can reach the word, so that two such never conflict. */
    RECORD_ATOMIC_TO_ALL = 1 << 4,
    RECORD_AFTER_BARRIER = 1 << 5,
    RECORD_REWRITES = 1 << 6, /* Its wave has stored another value there since its last barrier. */
};

/* One execution of a memory instruction. */
struct access_record {
    uint32_t wave, tick, statement;
    uint32_t value;    /* What its first lane wrote. */
    uint8_t kind;      /* enum access_kind */
    uint8_t scope;     /* enum scope */
    uint8_t milestone; /* The enum milestone that says when it is complete. */
    uint8_t flags;     /* enum record_flag */
};

/* Ways through a history that leave out what cannot matter. */
enum walk { WALK_ALL, WALK_WRITES, WALK_NOT_ATOMIC_TO_ALL, WALK_COUNT };

enum { WHOLE_WORD = 0xf };

/* NULL is the empty history. */
struct history {
    struct access_record record;
    uint32_t references;
    uint8_t bytes; /* A bit for each of the word's. */
    uint8_t length;
    struct history *next[WALK_COUNT]; /* Holds a reference only through WALK_ALL. */
};

/* Makes the histories of one kind of memory. Zero `arena` and `spare` to start. */
struct history_keeper {
    unsigned waves_per_workgroup;
    /* How many waves' reads, and as many waves' atomic writes, a long history is cut back to. */
    unsigned in_all, per_workgroup;
    struct arena arena;
    struct history *spare;
};

static inline struct history *history_ref(struct history *history, uint32_t count)
{
    if (history)
        history->references += count;
    return history;
}

static inline void history_unref(struct history_keeper *keeper, struct history *history, uint32_t count)
{
    while (history && (history->references -= count) == 0) {
        struct history *older = history->next[WALK_ALL];
        history->next[WALK_ALL] = keeper->spare;
        keeper->spare = history;
        history = older;
        count = 1;
    }
}

/* The history after one more access, with a reference for the caller. A plain store takes the place of all
 * that is older, since that has been judged against it. */
struct history *history_after(struct history_keeper *keeper, struct history *history,
                              const struct access_record *record, unsigned bytes);

/* The same in place, for an atomic with RECORD_ATOMIC_TO_ALL that supersedes one among the latest such.
 * False, with nothing done, if it does not, or if any but the `holders` share those entries. */
bool history_renew(struct history *history, uint32_t holders, const struct access_record *record,
                   unsigned bytes);

static inline struct history *history_first(struct history *history, enum walk walk)
{
    if (!history || walk == WALK_ALL)
        return history;
    bool belongs = walk == WALK_WRITES ? history->record.kind != ACCESS_LOAD
                                       : !(history->record.flags & RECORD_ATOMIC_TO_ALL);
    return belongs ? history : history->next[walk];
}
