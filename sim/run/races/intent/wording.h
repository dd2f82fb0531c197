/* Words for a conflict: both instructions, and the step that is missing between them. */
#pragma once

#include "sim/run/races/intent/verdicts.h"
#include "traces/finding.h"

struct conflict_place {
    const struct rule *rule;
    uint32_t statement;
};

/* Where its finding stands. */
struct conflict_place conflict_place(const struct race_evidence *evidence,
                                     const struct access_conflict *conflict, enum race_verdict verdict);
struct finding *conflict_finding(const struct race_evidence *evidence, const struct access_conflict *conflict,
                                 enum race_verdict verdict);
