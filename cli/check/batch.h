/* Checks files on several threads, and hands the results back in order. */
#pragma once

#include "isa/input.h"
#include "sim/check/verdicts.h"

struct check_batch {
    const GArray *files; /* struct input_file */
    const struct input_options *input;
    const struct policy *policy;
    struct check_options options; /* Its `threads` is for the batch as a whole. */

    /* Called on the caller's thread, once for each file. */
    void (*deliver)(void *context, GArray *verdicts, struct problems *problems);
    void *context;
};

void check_batch_run(const struct check_batch *batch);
