/* One execution of an explored launch on the machine of `run`. That has rules which the abstract machine
 * lacks, such as the one for unwritten LDS, and it may meet a fault that a search does not reach within its
 * limits. */
#pragma once

#include "sim/litmus/search/exploration.h"

struct single_run {
    const struct launch *launch;
    const struct policy *policy;
    GPtrArray *findings;
    bool has_met_a_limit;
};

/* `launch` is as the user gave it, and is borrowed. */
struct single_run single_run_new(const struct launch *launch, const struct policy *policy);
/* Adds what the search has not found. */
void single_run_add_findings(struct single_run *run, const struct exploration *exploration);
/* Puts its races before the search's fault, which they may have caused: the search reads data as it issues,
 * so it can get to a trap before it gets to the write that comes too late. */
void single_run_add_causes(const struct single_run *run, const struct exploration *exploration);
void single_run_clear(struct single_run *run);
