/* Branches that test the same value. Generated code often starts a load under one test and uses its register
 * under the opposite one, on a path that cannot be taken. A guard is a bit that stands for the outcome of a
 * test. */
#pragma once

#include "sim/check/inspection.h"

struct edge_guards {
    uint32_t known;    /* True from here on. */
    uint32_t excluded; /* This edge cannot be taken where one of these is true. */
};

struct block_guards {
    uint32_t forgotten; /* Their value is computed afresh in this block. */
    struct edge_guards taken, not_taken;
};

/* A struct block_guards by block, for the few that have any. NULL if none has. */
GHashTable *guards_find(struct inspection *inspection);
