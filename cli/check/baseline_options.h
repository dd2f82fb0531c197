/* The options that read and write a baseline. */
#pragma once

#include "sim/check/acceptance.h"
#include "traces/status.h"

/* Call baseline_flags_init, list `entries` in the usage, parse, and call baseline_flags_finish. Not to be
 * copied. */
struct baseline_flags {
    GOptionEntry entries[3];
    struct acceptance acceptance; /* The result. */
    char *to_read, *to_write;
};

void baseline_flags_init(struct baseline_flags *flags);
/* On a bad value it prints why and returns false. */
bool baseline_flags_finish(struct baseline_flags *flags);
/* Writes the new baseline, if one is wanted, after a check that ended with `status`. Returns the status now.
 */
enum exit_status baseline_flags_save(const struct baseline_flags *flags, enum exit_status status);
void baseline_flags_clear(struct baseline_flags *flags);
