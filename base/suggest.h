/* "Did you mean": the nearest of some candidates to a mistyped word. */
#pragma once

#include "base/text.h"

struct suggestion {
    struct span typed;
    struct span best; /* Empty while no candidate is near enough. */
    unsigned distance;
};

struct suggestion suggestion_for(struct span typed);
/* The candidate must outlive the suggestion. */
void suggestion_consider(struct suggestion *suggestion, struct span candidate);
/* "; did you mean 'x'?", or an empty string. The caller frees it. */
char *suggestion_phrase(const struct suggestion *suggestion);
