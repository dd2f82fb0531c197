/* Speaks of a conflict in the terms of the source that the kernel was compiled from. */
#pragma once

#include "sim/run/races/intent/verdicts.h"
#include "traces/finding.h"

/* As location_describe, by whichever access names the variable. */
char *conflict_location(const struct race_evidence *evidence, const struct access_conflict *conflict);

/* Adds a note in HIP's or OpenCL's words, if line tables say that the code is from one of them. */
void advise_in_source(const struct race_evidence *evidence, const struct access_conflict *conflict,
                      enum race_verdict verdict, struct finding *finding);
