/* Which statement of a changed program is which of the original. */
#pragma once

#include "isa/program.h"

enum { CODE_WORD = 4 }; /* In bytes: the size of a wait or a branch. */

struct revision {
    const struct program *before, *after;
    /* By statement of `after`: the one that it is or, for an inserted one, that it comes before. */
    uint32_t *originals;
    bool *is_inserted;
    /* By statement of `before`, and one past the last: where it is now, and the first of what was inserted
     * before it. What was inserted after its predecessor is harmless to pass through. */
    uint32_t *own, *entry;
};

/* `line_is_inserted` has a bool for each line of the new text, from index 1. False if the programs differ in
 * more than those lines and the padding that aligns code. Either way, clear the revision afterwards. */
bool revision_init(struct revision *revision, const struct program *before, const struct program *after,
                   const GArray *line_is_inserted);
void revision_clear(struct revision *revision);

/* Whether control that went to `old_target` may go to `new_target` instead. */
bool revision_lands_right(const struct revision *revision, uint32_t old_target, uint32_t new_target);
/* The address of a statement, or of the end of the last. */
uint32_t address_of_statement(const struct program *program, uint32_t statement);
/* Whether it is written as numbers, and so may be part of a table that happens to decode. */
bool statement_may_be_data(const struct program *program, uint32_t statement);
