/* Which findings the user wants, and how grave each is. */
#pragma once

#include "base/problem.h"
#include "traces/finding.h"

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

/* By an option, or by a comment on the statement's line. With NO_STATEMENT, the program may be NULL. */
bool policy_allows(const struct policy *policy, const struct program *program, const struct rule *rule,
                   uint32_t statement);

/* Drops the findings that are allowed, and sets the severity of the rest. Returns how many it dropped. */
unsigned policy_apply(const struct policy *policy, const struct program *program, GPtrArray *findings);
/* A comment that allows what is no rule is a problem. */
void policy_check_comments(const struct program *program, struct problems *problems);
