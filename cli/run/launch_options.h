/* The options that describe a launch, for every subcommand that runs a kernel. */
#pragma once

#include "cli/input_options.h"
#include "cli/policy_options.h"
#include "cli/run/schedule_options.h"
#include "sim/launch_file/launch_file.h"
#include "sim/run/run.h"

/* Call launch_options_init, list its four `entries` in the usage, parse, and call launch_options_run. Not to
 * be copied. */
struct launch_options {
    GOptionEntry entries[7];
    struct schedule_options schedule;
    struct input_flags input;
    struct policy_flags policy;

    char *kernel, *grid, *block, *cluster, *lds;
    char **argument_texts;
    /* For the caller to set. */
    gboolean untimed, slack;
    unsigned threads; /* 0 is one for each core. */
    uint64_t *dumped; /* Indices of the arguments that the caller will write out. It owns them. */
    unsigned dumped_count;
    /* Sees each of a launch file's launches but the last. With it, a run ends at one that does not finish. */
    void (*take_earlier)(const struct run_result *result, void *context);
    void *context;
    struct program *given; /* The next run takes it over, in place of reading the program. */

    /* What a result borrows. */
    struct program *program;
    GArray *arguments;
    struct launch_file *file; /* NULL unless the input is one. */
};

void launch_options_init(struct launch_options *options);
/* Free the result first. */
void launch_options_clear(struct launch_options *options);

/* Whether any of the options in `entries` was given. */
bool launch_options_are_given(const struct launch_options *options);

/* Sets `file` if the path is that of a launch file. False, after printing why, if that cannot be used. */
bool launch_options_open_file(struct launch_options *options, const char *path);
/* Only sets `program` and `file`. If that cannot be done it prints why and returns false, as the next does.
 */
bool launch_options_read_program(struct launch_options *options, const char *path);
/* Reads the file, and fills in a zeroed launch. Of a launch file's, that is the last, and the others are run.
 */
bool launch_options_read(struct launch_options *options, const char *path, struct launch *launch);

/* Reads the file and runs its kernel, with progress on a terminal. Free an earlier result first. A NULL
 * `trace` records none. If that cannot be done it prints why and returns NULL, which is STATUS_BAD_INPUT. */
struct run_result *launch_options_run(struct launch_options *options, const char *path,
                                      const struct trace_selection *trace);
