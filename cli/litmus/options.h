/* The options of `wavesim litmus`. */
#pragma once

#include "cli/run/launch_options.h"
#include "sim/litmus/report/report.h"

/* Not to be copied. */
struct litmus_command {
    struct litmus_request request;
    struct machine machine; /* The request's sampling points here. */
    unsigned jobs;
    bool is_strict;
    gboolean has_shapes;
    char *machine_name, *trace_path, *output_path, *sequences_path, *shapes_path;
    GArray *replacements; /* Of that file. */
    struct launch_options launch;
    GArray *shown; /* The unsigned indices of buffers. */
};

/* Leaves the subcommand's name and the files. False after printing what is wrong. */
bool litmus_command_parse(struct litmus_command *command, int *argc, char ***argv);
/* Takes the options that go with litmus files, and not with a kernel. False after printing what is wrong. */
bool litmus_command_prepare_tests(struct litmus_command *command);
void litmus_command_clear(struct litmus_command *command);
