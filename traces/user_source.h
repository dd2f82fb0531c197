/* The high-level source that code was compiled from. */
#pragma once

#include "isa/program.h"

/* Of the lines that were inlined to give the statement, the innermost that is the user's own and not an
 * installed header's. An access that the compiler has merged from several lines has none, and gets that of
 * its data, with no column. The line is 0 if the statement has no origin. */
struct origin user_origin(const struct program *program, uint32_t statement);

/* Whether it is a header of HIP, of the compiler or of an installed library. */
bool source_is_installed(const char *path);
/* Whether the statement has a line, in no such header. */
bool statement_is_users_own(const struct program *program, uint32_t statement);

/* LLVM gives all the accesses of a clause the line of the first. This says whether the statement is a later
 * one, whose own line is thus not known. */
bool clause_hides_line(const struct program *program, uint32_t statement);

/* A relative path that leads nowhere from the working folder is tried beside the input. A "dir/../" is taken
 * out. The caller frees the result. */
char *source_locate(const char *path, const char *input);
/* Line tables hold absolute paths. This gives one below the working folder relative to it. The caller frees
 * the result. */
char *source_path_for_user(const char *path);
/* NULL unless the file is source code that can be read. */
GBytes *source_read(const char *path);
/* The line, made printable, for the caller to free. NULL if it cannot be read. */
char *source_quote(const char *path, uint32_t line);
