/* A file of code sequences that take the place of LLVM's. docs/lower.md describes it. */
#pragma once

#include "base/problem.h"
#include "sim/lower/query.h"

enum { MAX_REPLACEMENTS = 64 }; /* A set of them is one word. */

struct replacement {
    struct sequence_query query; /* What it does not name, it takes any of. */
    uint32_t line;
    GPtrArray *code; /* Its instructions. NULL stands for the access. */
    int scope;       /* The access's enum scope; NOT_NAMED leaves it as LLVM has it. */
};

/* An array of struct replacement, or NULL after a problem. */
GArray *replacements_read(const char *path, GBytes *bytes, const struct target *target,
                          struct problems *problems);

/* The first that takes in the sequence, of which `sought` names everything. `replacements` may be NULL. */
const struct replacement *replacement_find(const GArray *replacements, const struct sequence_query *sought);
