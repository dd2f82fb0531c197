/* Inserts the waits that assembly lacks, and leaves every other byte alone. */
#pragma once

#include "isa/input.h"
#include "sim/check/verdicts.h"

struct fix_request {
    const char *path;
    GBytes *bytes; /* The file as it is stored. */
    const struct input_options *input;
    const struct policy *policy; /* What it allows is not mended. */
    bool precise_memory;
    bool force_zero; /* A full wait before every instruction. */
};

struct fix_result {
    GBytes *bytes;                /* In the input's own encoding. */
    GString *diff;                /* Unified; empty if nothing changed. */
    GArray *remaining;            /* The struct verdict of each function in the result. */
    unsigned inserted, rewritten; /* Instructions. */
};

/* False, with a problem, if the input cannot be read or cannot be changed safely. */
bool fix_assembly(const struct fix_request *request, struct fix_result *result, struct problems *problems);
void fix_result_clear(struct fix_result *result);
