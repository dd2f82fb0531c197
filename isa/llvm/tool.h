/* Runs one of LLVM's programs, within limits on its time and memory. */
#pragma once

#include "isa/reading.h"

/* Its standard input, which is a file that may be opened again. */
#define TOOL_INPUT_PATH "/dev/fd/0"
/* Where a tool is to write if its standard output has another use. */
#define TOOL_OUTPUT_PATH "/dev/fd/3"

struct tool_job {
    const char *title;  /* "LLVM's assembler" */
    const char *advice; /* For when it passes a limit. */
    const char *const *command;
    struct span input; /* For standard input. */
    bool writes_to_standard_output;
    uint64_t seconds, memory;
};

struct tool_result {
    GBytes *output;      /* NULL if the tool found errors. */
    GBytes *diagnostics; /* As it prints them. */
};

/* False, after adding a problem, if the tool could not be run or did not finish. */
bool tool_run(const struct reading *reading, const struct tool_job *job, struct tool_result *result);
void tool_result_clear(struct tool_result *result);

/* The message in a line of diagnostics that reports an error; else NULL. */
const char *tool_error_in(struct span line);

/* Appends a word to a command that owns its words. */
G_GNUC_PRINTF(2, 3) void command_add(GPtrArray *command, const char *format, ...);
