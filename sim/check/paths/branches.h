/* Which branches a search heeds. Nearly all have nothing to do with a given fault, and their conditions would
 * only multiply the paths. So a search starts by heeding none, each path that it finds is tried against all
 * of its branches, and those that contradict one another are heeded from then on. */
#pragma once

#include "sim/check/paths/lookup.h"
#include "sim/check/values/conditions.h"

struct branch_tests {
    struct value_lookup *lookup;
    struct condition_store *store;
    const struct value **by_edge; /* NULL until needed. */
    bool *is_heeded;              /* By the site that the branch ends. */
    bool *enters_call;            /* By the site after it: a test depends on what it returns. */
};

void branch_tests_init(struct branch_tests *tests, struct value_lookup *lookup);
void branch_tests_clear(struct branch_tests *tests);

/* What must hold before the edge into `site` for the conditions to hold after it. NULL if nothing can. */
const struct conditions *conditions_before_edge(struct branch_tests *tests,
                                                const struct conditions *conditions, uint32_t site,
                                                const struct site_edge *edge);

/* One step back along a path. With no `edge`, it passes over a call. */
struct path_link {
    uint32_t site;
    const struct site_edge *edge;
};

/* Tries a path, given from its end back, at whose end `test` holds unless it is NULL. Returns whether it
 * contradicts itself in a way that more heeded branches will now show. */
bool branches_learn_from(struct branch_tests *tests, const struct value *test, const struct path_link *links,
                         uint32_t count);
