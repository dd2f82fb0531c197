/* One search back through the sites, under the branches that are heeded. It keeps, for each place and state,
 * a few sets of conditions under which the fault lies ahead. Places are taken latest first, so the arms of a
 * branch meet before the search goes past it. */
#pragma once

#include "base/arena.h"
#include "sim/check/paths/branches.h"
#include "sim/check/paths/query.h"

/* The calls that the search has gone back into. */
struct call_chain {
    uint32_t call;
    const struct call_chain *outer;
};

/* The end of a site, in one state. */
struct search_point {
    uint32_t site, state;
    const struct call_chain *calls;
    struct search_step *steps;  /* Those that no other covers. */
    struct search_point *next;  /* At the same site. */
    uint32_t reached_from;      /* A site that follows it. */
    bool is_reached_either_way; /* And from another too. */
};

struct search_step {
    struct search_point *point;
    const struct conditions *conditions;
    struct search_way {
        struct search_step *later;    /* On the way to the fault; NULL at the start. */
        const struct site_edge *edge; /* Which leads there; NULL over a call that is not entered. */
        uint32_t distance;
    } way;
    struct search_step *next;    /* At the same point. */
    struct search_step *waiting; /* At the same site, and yet to be taken. */
    uint32_t end;                /* Its statements run back from here. */
    uint32_t cause;              /* Once it is taken: the one that it met, or NO_STATEMENT. */
    bool is_covered;
};

/* What a function's searches share. */
struct path_memory {
    struct branch_tests branches;
    struct site_memory *sites;
    uint64_t *has_waiting; /* A bit for each site. */
    uint32_t searches;
    uint32_t first_sites[STREAM_COUNT]; /* For queries about each stream; 0 until needed. */
    struct arena arena;
};

struct path_memory *path_memory_of(struct inspection *inspection);
void path_memory_free(struct inspection *inspection);

struct path_search {
    struct inspection *inspection;
    const struct path_query *query;
    bool stops_at_cause; /* And heeds no branch. */
    /* The rest starts zeroed. */
    struct path_memory *memory;
    struct arena arena;
    GPtrArray *taken; /* If set, it gets every step that is taken. */
    struct search_step *found;
    uint32_t highest; /* No site past this has a step waiting. */
};

/* Searches from the query's statement. The steps last until the caller clears `arena`. */
enum path_answer search_run(struct path_search *search);
/* Takes a step's state back over its statements, as far as `*at`. */
uint32_t search_step_back(const struct path_search *search, const struct search_step *step, void *context,
                          uint32_t *at);
/* Whether the function's entry may lead to where a step of an earlier search stands, under its conditions. */
bool search_can_reach(struct inspection *inspection, const struct search_step *step);
/* Call when more branches have come to be heeded. */
void search_forget_reachable(struct path_memory *memory);
