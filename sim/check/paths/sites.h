/* A function's routines as one graph that is read backwards. Sites are numbered from 1, callers before
 * callees and each routine in reverse postorder, so whatever made a value has a lower number than where it is
 * used. */
#pragma once

#include "sim/check/flow/graph.h"

enum site_kind {
    SITE_ENTRY,      /* Of a routine; no statements. A subroutine's has an edge from each call. */
    SITE_CODE,       /* A block, or a piece of a long one. */
    SITE_AFTER_CALL, /* No statements. It follows its call, and has an edge from each return. */
};

enum { NO_SITE = 0, BODY_ENTRY_SITE = 1 };

struct site_edge {
    uint32_t from;
    bool by_convention; /* It passes through a function that is not followed. */
};

struct flow_site {
    const struct routine *routine;
    const struct node *node;
    uint32_t first, end;        /* Statements. */
    uint32_t head;              /* The first piece of its block; else itself. */
    uint32_t entry;             /* Its routine's. */
    uint32_t edges, edge_count; /* The run of `edges` that lead to it. */
    /* The last site of the routine that every way here passes, leaving out edges that go back. */
    uint32_t dominator;
    uint32_t least_from_here; /* The least statement in this site and all those after it. */
    uint8_t kind;             /* enum site_kind */
};

struct flow_sites {
    struct flow_site *all;
    uint32_t count; /* With the one numbered 0. */
    struct site_edge *edges;
    uint32_t edge_count;
    struct dominated_run *dominated; /* By site; NULL until needed. */
    bool has_tangled_loop;           /* One with two ways in, for which `dominator` does not hold. */
    GArray *by_statement;            /* uint32_t sites with code; NULL until needed. */
};

void sites_build(struct flow_sites *sites, const struct inspection *inspection);
void sites_clear(struct flow_sites *sites);

/* The sites that hold a statement: several if routines share it, and none if nothing reaches it. */
const uint32_t *sites_holding(struct flow_sites *sites, uint32_t statement, uint32_t *count);
/* Whether every way from its routine's entry to `site` passes `dominator`. May be false although it is so. */
bool sites_dominate(struct flow_sites *sites, uint32_t dominator, uint32_t site);
