/* Which findings the user wants, and how grave each is. */
#pragma once

#include "base/problem.h"
#include "sim/check/check.h"
#include "traces/report/verdict.h"

/* A zeroed policy takes every rule as it is. Release it with policy_clear. */
struct policy {
    GHashTable *allowed;    /* A set of rules. */
    GHashTable *severities; /* By rule. */
};

/* Each of `allowed` is rules joined by commas, and each of `severities` is "RULE=error", "RULE=warning" or
 * "RULE=note". Either list ends with NULL, or is NULL. Returns a complaint for the caller to free, or NULL.
 */
char *policy_read(struct policy *policy, const char *const *allowed, const char *const *severities);
void policy_clear(struct policy *policy);

/* By an option, or by a comment on the statement's line. */
bool policy_allows(const struct policy *policy, const struct program *program, const struct rule *rule,
                   uint32_t statement);

/* Checks the program, and appends a struct verdict for each function. A comment that names no rule is a
 * problem. */
void policy_judge(const struct policy *policy, const struct program *program,
                  const struct check_options *options, GArray *verdicts, struct problems *problems);
