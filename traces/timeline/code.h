/* Copies into a trace what it needs of a program: the statements that ran, and the text around them. */
#pragma once

#include "traces/timeline/trace.h"

struct traced_code {
    const struct program *program;
    struct trace *trace;
    uint32_t *numbers; /* By the program's statement: 1 + its index in the trace, or 0. */
};

struct traced_code *traced_code_new(struct trace *trace, const struct program *program);
/* The trace's index for one of the program's statements, which is added on first use. NO_STATEMENT gives
 * TRACE_NONE. */
uint32_t traced_code_statement(struct traced_code *code, uint32_t statement);
/* Gives every statement that was added its source and line, and frees `code`. */
void traced_code_finish(struct traced_code *code);
