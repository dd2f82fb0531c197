/* Checks files on several threads, and reports on them in order. */
#pragma once

#include "cli/check/kernel_choice.h"
#include "cli/reporter.h"
#include "isa/input.h"
#include "sim/check/acceptance.h"

struct check_batch {
    const GArray *files; /* struct input_file */
    const struct input_options *input;
    const struct policy *policy;
    struct acceptance acceptance;
    struct check_options options; /* Its `threads` is for the batch as a whole. */
    struct report_flags *reporter;
    struct kernel_choice *choice;
};

void check_batch_run(const struct check_batch *batch);
