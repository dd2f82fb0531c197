/* What `wavesim exec` tells the runtime that it lends, through the environment of every process under it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define SETTINGS_VARIABLE "WAVESIM_EXEC"
#define RUNTIME_VARIABLE "WAVESIM_EXEC_RUNTIME" /* The runtime's path. */
/* After the journal's path: a file that the process which has the chosen launch makes, and puts its trace in.
 */
#define CLAIM_SUFFIX ".chosen"

/* Paths are absolute. All but `journal` may be NULL. Lists end with NULL. */
struct exec_settings {
    char *journal;
    char *target, *machine, *llvm;
    char *trace, *launch_file; /* For the chosen launch. */
    char **kernels;            /* Those to judge; NULL for all. */
    char **allowed, **severities;
    uint64_t seed, max_instructions;
    double max_idle_seconds;
    int no_shortcuts, timed, slack, all_costs;
    uint64_t schedules;     /* For each launch that is judged; 0 is one. */
    uint64_t chosen_launch; /* Counted from 0 among those of a process that are judged. */
};

/* The caller frees it. */
char *exec_settings_format(const struct exec_settings *settings);
bool exec_settings_parse(const char *text, struct exec_settings *settings);
void exec_settings_clear(struct exec_settings *settings);
