/* Words for a conflict: both instructions, and the step that is missing between them. */
#pragma once

#include "sim/run/races/conflicts.h"
#include "traces/finding.h"

/* In the order in which they are reported, since an earlier one can be the cause of a later one. */
enum verdict {
    VERDICT_NARROW,       /* Both are atomic, but a scope does not take in the other wave. */
    VERDICT_NARROW_STORE, /* The same, where only a store is too narrow: it reaches GL2 anyway. */
    VERDICT_RACE,
    VERDICT_UNWAITED,
    VERDICT_STALE,
    VERDICT_HARMLESS,
};

/* The access whose scope is too narrow; the one that reads, if both are. */
const struct access_record *conflict_narrow_side(const struct access_conflict *conflict);

struct finding *conflict_finding(const struct conflicts *conflicts, const struct memory *memory,
                                 const struct access_conflict *conflict, enum verdict verdict);
