/* Pairs of accesses that nothing is known to order, and the findings that they become once the run has shown
 * which instructions are flags and locks. */
#pragma once

#include "sim/run/memory/memory.h"
#include "sim/run/races/history.h"

enum conflict_kind {
    CONFLICT_UNORDERED,
    CONFLICT_UNWAITED, /* The earlier wave let the later one go on, but with its access still in flight. */
    CONFLICT_STALE,    /* The write is complete, but a cache may hide it from the read. */
};

struct access_conflict {
    enum conflict_kind kind;
    enum space space;
    struct access_record earlier, later;
    enum scope needed; /* The narrowest scope that takes in both waves. */
    uint64_t address, cycle;
    uint32_t release; /* Where the earlier wave let the later one go on. */
    /* The later wave's latest barrier wait or flag load, and its latest invalidate. Either may be
     * NO_STATEMENT. */
    uint32_t acquire, invalidate;
    bool gl0_is_fresh, gl1_is_fresh; /* Whether each was invalidated after the write. */
};

/* What the run has shown a load or an atomic to be. */
enum role {
    ROLE_POLL = 1 << 0,  /* Its wave repeats it until the value changes. */
    ROLE_GUESS = 1 << 1, /* An atomic on the same word follows, as in a compare-and-swap loop. */
};

struct conflicts {
    const struct program *program;
    unsigned waves_per_workgroup;
    /* The kernel's values were made up. A size of zero may well send every wave to the same address. */
    bool values_assumed;
    uint8_t *roles;      /* enum role, by statement */
    uint32_t *reread_by; /* By statement: 1 + another that was its wave's next load, of the same address. */
    GPtrArray *list;     /* The first of each sort, in the order met. */
    GHashTable *sorts;   /* The same, as a set. */
};

void conflicts_init(struct conflicts *conflicts, const struct program *program, unsigned waves_per_workgroup);
void conflicts_clear(struct conflicts *conflicts);
void conflicts_add(struct conflicts *conflicts, const struct access_conflict *conflict);

/* Whether an atomic is an exchange or a compare-and-swap, of which locks are made. */
bool record_swaps(const struct program *program, const struct access_record *atomic);

static inline bool conflict_may_be_artefact(const struct conflicts *conflicts,
                                            const struct access_conflict *conflict)
{
    return conflicts->values_assumed && conflict->space == SPACE_GLOBAL;
}
