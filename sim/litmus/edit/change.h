/* Changes to a test's instructions. */
#pragma once

#include "sim/litmus/test.h"

enum edit_kind { EDIT_INSERT, EDIT_RESCOPE, EDIT_REMOVE };

struct edit {
    enum edit_kind kind;
    unsigned thread;
    const struct statement *statement; /* One of the thread's `written`. An insertion goes before it. */
    const char *instruction;           /* To insert, without its scope. */
    enum scope scope;                  /* Of the inserted or rescoped instruction. */
    bool is_applied, inserts_wait;
    uint8_t needs; /* enum use, of candidates.h: what the insertion orders. */
};

static inline struct edit *edit_at(const GArray *edits, unsigned index)
{
    return &g_array_index(edits, struct edit, index);
}

/* Of its statement, among those `written`. */
static inline uint32_t edit_index(const struct litmus_test *test, const struct edit *edit)
{
    return edit->statement - test->threads[edit->thread].written;
}

/* The test's text with those edits that are applied. They must be in the order of the text. NULL for a
 * kernel that has no text in which to make them. */
GBytes *edits_apply(const struct litmus_test *test, const GArray *edits);

/* The instruction that it inserts, or makes of `old`. */
void edit_write_instruction(const struct edit *edit, struct span old, GString *out);

/* Whether the instruction has a scope that an edit can change. */
bool statement_has_scope(const struct statement *statement);
/* "P0, line 7: `s_wait_loadcnt 0`" */
void edit_write_place(const struct litmus_test *test, const struct edit *edit, GString *out);
