/* Snippets that say what `check` must find in them.
 *
 * A line that must have a finding ends in `; RULE SEVERITY`, and then optionally in the mend that it must
 * suggest, with " / " between its lines. No other line may have a finding. '|' separates lines. */
#pragma once

#include "tests/support/unit.h"

struct rule_case {
    const char *target; /* NULL for the default. */
    const char *text;
};

void expect_findings(const struct rule_case *rule_case);

#define RULE_CASES(name, ...)                                     \
    static const struct rule_case name##_cases[] = {__VA_ARGS__}; \
    LOOP_TEST(name, G_N_ELEMENTS(name##_cases))                   \
    {                                                             \
        expect_findings(&name##_cases[_i]);                       \
    }
