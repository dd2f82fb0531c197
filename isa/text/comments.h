/* Comments, and the remarks in them that speak to us: `; wavesim: allow ...` and `; wavesim: fence ...`. */
#pragma once

#include "isa/parser/parser.h"

#define REMARK_PREFIX "wavesim"

/* Comments that close within `code` are left to the cursor. */
struct split_line {
    struct span code, comment;
};

/* `in_comment` carries an open block comment from line to line. */
struct split_line line_split(struct span line, bool *in_comment);

/* Reads a comment. An allowance is added to the parser's program for `line`, or with 0 for the line that
 * allowances_bind names next. A fence is left for the caller to place. */
bool remark_read(struct parser *parser, struct cursor *cursor, uint32_t line,
                 const struct instruction **fence);
void allowances_bind(struct program *program, uint32_t line);

/* `line` if the last statement so far stands on it, else 0. */
static inline uint32_t line_if_it_has_code(const struct program *program, uint32_t line)
{
    return program->statement_count && program->statements[program->statement_count - 1].line == line ? line
                                                                                                      : 0;
}
