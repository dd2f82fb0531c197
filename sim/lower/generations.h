/* What differs between generations in the code for an access or fence. Private to sim/lower. */
#pragma once

#include "sim/lower/lower.h"

/* How far apart the waves that synchronise can be. */
enum reach { REACH_WAVE, REACH_CU, REACH_WORKGROUP, REACH_AGENT, REACH_SYSTEM, REACH_COUNT };

struct cache_operation {
    const char *mnemonic, *modifiers;
    enum scope scope;
};

enum { MAX_INVALIDATES = 2 };

struct generation_table {
    /* Modifiers of atomic accesses, each after a space. NULL is none. */
    const char *load[REACH_COUNT], *store[REACH_COUNT], *rmw[REACH_COUNT];
    const char *returning;
    /* Modifiers of other accesses, by enum source_kind. */
    const char *is_volatile[2], *is_nontemporal[2];
    struct cache_operation write_back[REACH_COUNT], invalidate[REACH_COUNT][MAX_INVALIDATES];
};

extern const struct generation_table generation_tables[GENERATION_COUNT];
