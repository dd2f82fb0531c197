/* Words for what stops a thread. */
#pragma once

#include "sim/litmus/search/exploration.h"

struct cache_words {
    char text[48];
};

/* "CU 2's GL0" */
struct cache_words cache_words(const struct litmus_test *test, unsigned thread, enum cache_level level);

/* The obstacle must be some thread's. */
struct finding *obstacle_finding(const struct model *model, const struct obstacle *obstacle);
struct finding *hang_finding(const struct exploration *exploration);
