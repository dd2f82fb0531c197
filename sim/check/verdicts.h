/* The check of a program, as the user's policy sees it. */
#pragma once

#include "sim/check/check.h"
#include "sim/findings/policy.h"
#include "traces/report/verdict.h"

/* Appends a struct verdict for each function. */
void check_verdicts(const struct program *program, const struct check_options *options,
                    const struct policy *policy, GArray *verdicts, struct problems *problems);
/* The same from what check_program has returned. */
void verdicts_add(GArray *verdicts, const struct program *program, const GArray *reports,
                  const struct policy *policy, struct problems *problems);
