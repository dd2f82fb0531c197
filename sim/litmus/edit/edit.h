/* Changes to a test's text, and what the test does with them. */
#pragma once

#include "sim/litmus/search.h"

enum edit_kind { EDIT_INSERT, EDIT_RESCOPE, EDIT_REMOVE };

struct edit {
    enum edit_kind kind;
    unsigned thread;
    const struct statement *statement; /* One of the thread's `written`. An insertion goes before it. */
    const char *instruction;           /* To insert, without its scope. */
    enum scope scope;                  /* Of the inserted or rescoped instruction. */
    bool is_applied, inserts_wait;
};

static inline struct edit *edit_at(const GArray *edits, unsigned index)
{
    return &g_array_index(edits, struct edit, index);
}

/* The test's text with those edits that are applied. They must be in the order of the text. */
GBytes *edits_apply(const struct litmus_test *test, const GArray *edits);

/* An edited test, explored. */
struct edit_trial {
    struct litmus_test *test;
    struct exploration *exploration; /* NULL if the edits left no valid test, or no effort was left. */
};

/* The effort that all the trials of one repair or minimization may take together. */
uint64_t trials_effort(const struct litmus_options *options);
/* Takes its effort off `effort_left`. */
struct edit_trial trial_run(const struct litmus_test *test, const GArray *edits,
                            const struct litmus_options *options, uint64_t *effort_left);
void trial_clear(struct edit_trial *trial);

/* Whether the instruction has a scope that an edit can change. */
bool statement_has_scope(const struct statement *statement);
/* "P0, line 7: `s_wait_loadcnt 0`" */
void edit_write_place(const struct edit *edit, GString *out);
