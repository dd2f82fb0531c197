/* Looks ahead from a statement. Unlike the solver, a search does not match a return to its call. */
#pragma once

#include "sim/check/flow/graph.h"

/* The blocks that may come next, subroutines' entries and return sites included. NULL for none. */
const GArray *blocks_after(struct inspection *inspection, uint32_t block);

enum search_step { SEARCH_ON, SEARCH_END_PATH, SEARCH_STOP };

typedef enum search_step (*search_visitor)(void *context, uint32_t statement);

/* Visits what can follow `statement`, nearest first. Searches cannot be nested. */
void search_after(struct inspection *inspection, uint32_t statement, search_visitor visit, void *context);
