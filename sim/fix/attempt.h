/* The program that a plan gives, read back from its text. */
#pragma once

#include "sim/fix/edits.h"
#include "sim/fix/plan.h"
#include "sim/fix/request.h"

struct attempt {
    struct edits edits;
    GBytes *text;
    struct program *program;
    uint32_t *originals; /* By statement: the one that it is, or for an inserted one, that it comes before. */
    bool *is_inserted;   /* By statement. */
};

/* Reads text that must be one program of assembly. NULL after a problem. */
struct program *fix_read(const struct fix_request *request, GBytes *text, struct problems *problems);

/* Corrects the plan's numeric branch offsets on the way. False, with a problem, if any transfer of control
 * would not go where it did. Either way, clear the attempt afterwards. */
bool attempt_make(struct attempt *attempt, struct plan *plan, const struct fix_request *request,
                  struct problems *problems);
void attempt_clear(struct attempt *attempt);
