/* Checking against a baseline.
 *
 * After a finding, a check goes on as if it had been mended, so one missing wait is reported once. But a
 * finding that is accepted stays as it is, and must not hide a later one. So kernels with findings are
 * checked again with nothing taken as mended, and the baseline has an entry for every place. */
#pragma once

#include "sim/check/verdicts.h"
#include "traces/report/baseline.h"

struct acceptance {
    struct baseline *baseline;
    bool records; /* Every finding is added to it, and so accepted. */
};

/* As check_verdicts, with what the baseline accepts left out and counted. */
void check_verdicts_accepting(const struct program *program, const struct check_options *options,
                              const struct policy *policy, struct acceptance acceptance, GArray *verdicts,
                              struct problems *problems);
