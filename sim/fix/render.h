/* Turns a plan into edits of the program's text. */
#pragma once

#include "sim/fix/edits.h"
#include "sim/fix/plan.h"

/* False if a clause would have to be shortened and its s_clause cannot be rewritten. */
bool plan_render(const struct plan *plan, struct edits *edits);

/* The number that a branch or a sum ends in, or an empty span if it has a label or comes from a macro. */
struct span numeric_offset_of(const struct plan *plan, uint32_t statement);
