/* What is to be added to a program, in terms of its own statements. The text is made afresh from this each
 * round. */
#pragma once

#include "sim/check/check.h"
#include "sim/check/flow/blocks.h"

struct addition {
    struct wait wait;
    char *code;      /* After the wait, one instruction a line; or NULL. */
    char *slots;     /* No-ops, after all that; or NULL. */
    uint16_t locked; /* A bit for each counter that is not there for a register, and so is never loosened. */
};

struct plan_entry {
    struct addition before, after;
    /* Of a numeric branch, or of a sum with the PC: the number that it needs, once `has_offset`. */
    bool has_offset;
    int32_t offset;
};

struct plan {
    const struct program *program;
    struct blocks *blocks;
    struct plan_entry **entries; /* By statement; NULL where there is nothing to do. */
    uint32_t *clause_of;         /* By statement: the s_clause that covers it, or NO_STATEMENT. */
    bool *is_editable_before, *is_editable_after;
    bool *is_tolerated; /* By statement: a fault there may stay, so it is not to be taken as mended. */
    uint16_t
        *spared; /* By statement: a bit for each counter on which a wait before it would cover such a load. */
};

void plan_init(struct plan *plan, const struct program *program);
void plan_clear(struct plan *plan);
struct plan_entry *plan_entry_at(struct plan *plan, uint32_t statement);

/* Returns whether the plan changed. It does not for a place inside a macro or an included file. */
bool plan_add(struct plan *plan, const struct repair *wanted, bool locks);
/* The same for a repair whose code is no-ops, which add up. */
bool plan_add_slots(struct plan *plan, const struct repair *repair);

/* Notes that the repair is for a misplaced load, and must not be made. Returns whether that is news. */
bool plan_spare(struct plan *plan, const struct repair *repair);
bool plan_must_spare(const struct plan *plan, const struct repair *repair);
