/* Whether a path can be taken. A pass that joins states finds candidates; this search goes back from one to
 * the function's entry, gathering the conditions of the branches, and drops each path that contradicts
 * itself. */
#pragma once

#include "sim/check/paths/query.h"
#include "sim/check/paths/values.h"

/* A way out of a block without which the fault would not come about. */
struct path_turn {
    uint32_t from, to; /* Statements. */
};

enum { MAX_PATH_TURNS = 4 };

/* The part of a path from the cause on. */
struct path {
    uint32_t cause;    /* NO_STATEMENT for the function's entry. */
    uint32_t distance; /* The statements between the two. */
    bool is_unproven;  /* A limit was reached, and the branches were not compared. */
    uint32_t turn_count;
    struct path_turn turns[MAX_PATH_TURNS]; /* In order; the first and the last few, if there are more. */
};

/* `path` may be NULL, and is filled in only for PATH_FOUND. */
enum path_answer path_find(struct inspection *inspection, const struct path_query *query, struct path *path);

/* For a query that never comes to a cause: runs its `step_back` again, with `context`, over every stretch
 * that may lie on a path to the statement. It heeds only the branches that path_find has had to. False if a
 * limit was reached. A stretch on which the query's own context does not set `*is_of_interest` is left out.
 */
bool path_survey(struct inspection *inspection, const struct path_query *query, bool *is_of_interest,
                 void *context);

/* The earliest statement that every way to this one passes after the branches that are heeded; or
 * NO_STATEMENT. */
uint32_t path_after_heeded(struct inspection *inspection, uint32_t statement);
/* Whether every path to `to` from any statement up to `last` is sure to pass `through`. */
bool path_must_pass(struct inspection *inspection, uint32_t last, uint32_t through, uint32_t to);

/* Frees the values too. */
void paths_free(struct inspection *inspection);

/* Adds a note for each turn, and sets the finding's distance. `path` is NULL if the search gave no answer. */
void path_describe(const struct inspection *inspection, const struct path *path, struct finding *finding);
