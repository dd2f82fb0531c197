/* Places where too few wait states pass, and the findings for them. */
#pragma once

#include "sim/check/hazards/windows.h"
#include "sim/check/paths/paths.h"

/* Why a shortfall is not certain to give a wrong result. The first is the gravest. */
enum doubt {
    DOUBT_NONE,
    DOUBT_SOURCES,      /* The row is disputed. */
    DOUBT_STEPPING,     /* A later stepping of the chip needs no more. */
    DOUBT_EARLY_RESULT, /* An MFMA writes this register before its last. */
    DOUBT_STALL,        /* The time passes all the same, in instructions that take longer than one slot. */
    DOUBT_XNACK,        /* The code does not say whether XNACK is on. */
};

struct shortfall {
    const struct wait_row *row; /* NULL for none. */
    uint32_t statement, cause;
    const struct operand_role *first, *second;
    struct half_range overlap;
    uint8_t needed, passed;
    enum doubt doubt;
    slot_counts missing;     /* Enough for every row that the statement falls short of. */
    const struct path *path; /* NULL within one block. */
};

/* Keeps in `worst` the graver of the two, and enough slots to insert for both. */
void shortfall_combine(struct shortfall *worst, const struct shortfall *other);
/* What its mend does for later instructions. */
slot_counts shortfall_mend_slots(const struct shortfall *shortfall);
const struct rule *shortfall_rule(const struct shortfall *shortfall);

/* Takes one shortfall for each statement, in order. Those in doubt are reported once for each rule. */
void shortfalls_report(struct inspection *inspection, const struct shortfall *all, unsigned count);
