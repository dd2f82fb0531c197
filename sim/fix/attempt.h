/* The program that a plan gives, read back from its text. */
#pragma once

#include "sim/fix/edits.h"
#include "sim/fix/plan.h"
#include "sim/fix/request.h"
#include "sim/fix/revision.h"

struct attempt {
    struct edits edits;
    GBytes *text;
    GArray *line_is_inserted;
    struct program *program;
    struct revision revision;
};

/* Reads text that must be one program of assembly. NULL after a problem. */
struct program *fix_read(const struct fix_request *request, GBytes *text, struct problems *problems);

/* Corrects the plan's numeric branch offsets on the way. False after a problem. Either way, clear the attempt
 * afterwards. */
bool attempt_make(struct attempt *attempt, struct plan *plan, const struct fix_request *request,
                  struct problems *problems);
void attempt_clear(struct attempt *attempt);

/* As revision_init, for readings of the original and of the attempt's text, with a problem if it fails. */
bool attempt_compare(const struct attempt *attempt, const struct program *before, const struct program *after,
                     struct revision *revision, struct problems *problems);
/* Turns the first complaint about the attempt's text into a problem at the original's line, and empties the
 * list. Returns false. */
bool attempt_refuse_unreadable(const struct attempt *attempt, struct problems *complaints,
                               struct problems *problems);
