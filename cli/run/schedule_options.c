#include "cli/run/schedule_options.h"

#include "cli/cli.h"
#include "sim/run/seeds.h"

void schedule_options_init(struct schedule_options *options)
{
    *options = (struct schedule_options){{
        {"machine", 0, 0, G_OPTION_ARG_FILENAME, &options->machine,
         "rx9070xt, rx9060xt, gfx1250 or a machine file (default: by the target)", "NAME|FILE.json"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &options->seed_text,
         "Vary latencies and placement, and from 1000 on the order of workgroups (default: 0, no variation)",
         "N"},
        {"seeds", 0, 0, G_OPTION_ARG_FILENAME, &options->seeds_text,
         "Try so many schedules, with workgroups in different orders", "N"},
        {"max-instructions", 0, 0, G_OPTION_ARG_FILENAME, &options->instructions_text,
         "Stop a launch after this many, however long that takes", "N"},
        {"time-limit", 0, 0, G_OPTION_ARG_FILENAME, &options->time_text,
         "Stop when no wave has ended for so long (default: 60)", "SECONDS"},
        {"no-shortcuts", 0, 0, G_OPTION_ARG_NONE, &options->no_shortcuts,
         "Take none of the shortcuts for speed, to check them", NULL},
    }};
}

bool schedule_options_finish(struct schedule_options *options)
{
    char *end = NULL;
    if (options->time_text)
        options->limits.max_idle_seconds = g_ascii_strtod(options->time_text, &end);
    if (end && (*end || !(options->limits.max_idle_seconds > 0)))
        return !cli_fail("--time-limit takes a number of seconds above 0, not '%s'", options->time_text);
    return cli_number("--seed", options->seed_text, 0, UINT64_MAX, &options->seed) &&
           cli_number("--seeds", options->seeds_text, 1, MAX_SCHEDULES, &options->schedules) &&
           cli_number("--max-instructions", options->instructions_text, 1, UINT64_MAX,
                      &options->limits.max_instructions);
}

void schedule_options_clear(struct schedule_options *options)
{
    g_free(options->seed_text);
    g_free(options->seeds_text);
    g_free(options->instructions_text);
    g_free(options->time_text);
    g_free(options->machine);
}
