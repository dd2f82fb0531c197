/* Soft fences, for the engines that execute code. */
#pragma once

#include "isa/program.h"

/* Replaces each soft fence by its code, in the mode of its function's descriptor. The new statements keep the
 * fence's line and address; a fence that needs nothing becomes `s_nop 0`. Statements are renumbered, so call
 * this directly after reading. */
void program_expand_fences(struct program *program);

/* After statements have been added: statement N, or the end, is now at `moved_to[N]`. */
void program_renumber(struct program *program, const uint32_t *moved_to);
