/* Builds a program from code that has real addresses: links its branches, and finds its functions. */
#pragma once

#include "isa/program.h"

/* In order of their claim to name the code at an address. */
enum landmark_kind {
    LANDMARK_FUNCTION_END, /* What follows is outside the function before. */
    LANDMARK_LABEL,
    LANDMARK_SYMBOL, /* Starts a function if the code before has ended and does not lead there. */
    LANDMARK_FUNCTION,
};

struct landmark {
    enum landmark_kind kind;
    struct span name;
    bool is_global;
    const struct descriptor *descriptor; /* Must last until layout_finish. */
    uint32_t statement;                  /* Set by layout_add_landmark. */
};

struct code_layout {
    struct program *program;
    GArray *landmarks, *branches, *gaps;
    unsigned branches_tried; /* By layout_link_recent. */
};

/* Instructions per code object or listing. The largest of AMD's libraries have under ten million. */
enum { STATEMENT_LIMIT = 40 * 1000 * 1000 };

/* The reader adds statements to the program itself, in address order, and tells the layout of the rest. */
struct code_layout layout_new(struct program *program);
void layout_clear(struct code_layout *layout);

/* For the statement that comes next. */
void layout_add_landmark(struct code_layout *layout, struct landmark landmark);
/* In order of `statement`. */
void layout_add_branch(struct code_layout *layout, uint32_t statement, uint64_t destination);
/* The same for a branch whose `target` the reader has set. */
void layout_add_linked_branch(struct code_layout *layout, uint32_t statement);
/* Padding or deleted lines before the statement that comes next: a branch into them goes on to it. */
void layout_add_gap(struct code_layout *layout, uint32_t start, uint32_t end);

/* Code that was left out after the last statement, which is unknown: a branch into it meets that statement.
 */
void layout_add_untrusted(struct code_layout *layout, uint32_t start, uint32_t end);

/* For speed, at the end of a function: links its branches while its statements are still in the cache. */
void layout_link_recent(struct code_layout *layout);
/* Ends with program_finish. */
void layout_finish(struct code_layout *layout);

/* Where the branch at `address` goes, by the offset in the low half of its word. */
static inline uint64_t branch_destination(uint32_t address, uint32_t word)
{
    return (uint64_t)((int64_t)address + 4 + 4 * (int16_t)word);
}

/* s_nop, s_code_end, or the linker's zeros. */
bool word_is_padding(uint32_t word);
