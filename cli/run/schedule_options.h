/* The options that say on what machine, in which schedules and for how long a launch is run. */
#pragma once

#include "sim/run/liveness/limits.h"

#include <glib.h>
#include <stdbool.h>

/* Call schedule_options_init, list its `entries` in the usage, parse, and call schedule_options_finish. Not
 * to be copied. */
struct schedule_options {
    GOptionEntry entries[7];
    char *seed_text, *seeds_text, *instructions_text, *time_text;

    char *machine;
    gboolean no_shortcuts;
    uint64_t seed;
    uint64_t schedules; /* 0 is one, with no word of its seed. */
    struct run_limits limits;
};

void schedule_options_init(struct schedule_options *options);
/* False after printing what is wrong. */
bool schedule_options_finish(struct schedule_options *options);
void schedule_options_clear(struct schedule_options *options);
