/* Inserts the waits that assembly lacks, and leaves every other byte alone. */
#pragma once

#include "sim/check/verdicts.h"
#include "sim/fix/request.h"

struct fix_result {
    GBytes *bytes;                /* In the input's own encoding. */
    GString *diff;                /* Unified; empty if nothing changed. */
    GArray *remaining;            /* The struct verdict of each function in the result. */
    GPtrArray *run_findings;      /* Of the result; NULL unless the request has `run`. */
    unsigned inserted, rewritten; /* Instructions. */
    bool is_assembled;            /* LLVM has assembled the result, or it needed no change. */
};

/* False, with a problem, if the input cannot be read or cannot be changed safely. Also if `run` fails. */
bool fix_assembly(const struct fix_request *request, struct fix_result *result, struct problems *problems);
void fix_result_clear(struct fix_result *result);
