/* The options of `wavesim litmus`. */
#pragma once

#include "sim/litmus/report.h"

struct litmus_command {
    struct litmus_request request;
    struct machine machine; /* The request's sampling points here. */
    unsigned jobs;
    bool is_strict;
    char *trace_path, *output_path;
};

/* Leaves the subcommand's name and the files. False after printing what is wrong. */
bool litmus_command_parse(struct litmus_command *command, int *argc, char ***argv);
void litmus_command_clear(struct litmus_command *command);
