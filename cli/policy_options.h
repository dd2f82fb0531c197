/* The options that say which findings the user wants, and how grave each is. */
#pragma once

#include "sim/findings/policy.h"

/* Call policy_flags_init, list `entries` in the usage, parse, and call policy_flags_finish. Not to be copied.
 */
struct policy_flags {
    GOptionEntry entries[3];
    struct policy policy; /* The result. */
    char **allowed, **severities;
};

void policy_flags_init(struct policy_flags *flags);
/* On a bad value it prints why and returns false. */
bool policy_flags_finish(struct policy_flags *flags);
void policy_flags_clear(struct policy_flags *flags);
