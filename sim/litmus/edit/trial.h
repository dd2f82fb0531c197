/* What a test does once it has been changed. */
#pragma once

#include "sim/litmus/edit/kernel_edits.h"
#include "sim/litmus/search/search.h"

/* An edited test, explored. */
struct edit_trial {
    struct litmus_test *test;
    struct edited_kernel *kernel;
    struct exploration *exploration; /* NULL if the edits left no valid test, or no effort was left. */
};

/* The effort that all the trials of one repair or minimization may take together. */
uint64_t trials_effort(const struct litmus_options *options);
/* Takes its effort off `effort_left`. */
struct edit_trial trial_run(const struct litmus_test *test, const GArray *edits,
                            const struct litmus_options *options, uint64_t *effort_left);
void trial_clear(struct edit_trial *trial);

enum harm { HARM_NONE, HARM_UNDECIDED, HARM_FINDING, HARM_STATE };

/* Whether the changed test can do what the original rules out: reach the outcome or, if that can happen
 * anyway, any other state; or have a finding. If so, and `out` is not NULL, says what. */
enum harm change_does_harm(const struct exploration *original, const struct exploration *changed,
                           GString *out);
