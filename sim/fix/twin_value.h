/* A value in a program and in its revision, and whether as an address it leads to the same thing in both. */
#pragma once

#include "sim/fix/revision.h"

enum twin_kind { TWIN_UNKNOWN, TWIN_NUMBER, TWIN_PC, TWIN_LINK, TWIN_ADDRESS };

/* The low word of a scalar register. A PC or a call's link becomes an address once a number is added to it.
 */
struct twin_value {
    uint32_t before, after;
    uint8_t kind;
    bool is_by_label; /* The assembler works it out, so it is right even where sizes are only estimated. */
};

/* A jump may land on what was inserted before its old target. */
bool leads_to_same(const struct revision *revision, struct twin_value value, bool is_jump);
/* With an unknown amount added, an address in the code may lead anywhere in its function. */
bool survives_any_offset(const struct revision *revision, struct twin_value value);
/* For a memory access, which may add an offset that is not known but is never negative. */
bool reads_the_same(const struct revision *revision, struct twin_value value, bool is_exact);
