/* What the subcommands share. */
#pragma once

#include "base/problem.h"
#include "traces/status.h"

#include <stdio.h>

/* `argv[0]` is the subcommand's name. The caller flushes standard output and checks that it was written. */
int command_check(int argc, char **argv);
int command_exec(int argc, char **argv);
int command_explain(int argc, char **argv);
int command_fix(int argc, char **argv);
int command_litmus(int argc, char **argv);
int command_lower(int argc, char **argv);
int command_run(int argc, char **argv);
int command_view(int argc, char **argv);

struct usage {
    const char *arguments; /* "FILE..." */
    const char *summary;
    const char *examples; /* Indented lines. */
    /* Lists of options, ending with NULL. Give text options G_OPTION_ARG_FILENAME, which takes any bytes. */
    const GOptionEntry *const *options;
};

/* Leaves the subcommand's name and the plain arguments. Exits after --help. On bad usage it prints why, with
 * a suggestion, and returns false. */
bool cli_parse(const struct usage *usage, int *argc, char ***argv);

/* Prints "wavesim: error: ..." and returns STATUS_BAD_INPUT. */
G_GNUC_PRINTF(1, 2) int cli_fail(const char *format, ...);
/* The index of `value` among `choices`, which end with NULL; -1 after printing what `option` takes. */
int cli_choice(const char *option, const char *value, const char *const *choices);

/* Sets `number` unless `text` is NULL. False after printing what `option` takes. */
bool cli_number(const char *option, const char *text, uint64_t least, uint64_t most, uint64_t *number);

/* False, after printing why, if `path` is a program that exists: the shell makes that of `--trace *.litmus`.
 * It may be NULL. */
bool cli_may_write(const char *option, const char *path);

/* A path from the folder of this program, wherever that is built, installed or moved. The caller frees it. */
char *cli_path_beside(const char *relative);

bool cli_wants_colour(FILE *stream);
/* To standard error. Empties the list, and returns whether it held any. */
bool cli_report_problems(struct problems *problems);
