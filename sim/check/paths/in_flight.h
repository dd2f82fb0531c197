/* Whether an operation can really be in flight at a statement, on a path that can be taken. */
#pragma once

#include "sim/check/paths/milestones.h"
#include "sim/check/paths/paths.h"
#include "sim/claims.h"

/* For the operation that the statement `operation` issues in `stream`, at least so many milestones before. */
enum path_answer operation_in_flight(struct inspection *inspection, uint32_t operation, enum stream stream,
                                     struct milestones milestones, uint32_t statement, struct path *path);

struct claim_question {
    struct inspection *inspection;
    struct claim claim;
    uint32_t only_cause; /* Or NO_STATEMENT for any that makes a claim like it. */
    GHashTable *flats;   /* What each flat access reaches, by statement; or NULL. */
    struct milestones milestones;
};

/* Whether the claim is pending at the statement with at most `age` younger operations. */
enum path_answer claim_in_flight(struct claim_question *question, uint32_t statement, unsigned age,
                                 struct path *path);
unsigned greatest_age(const struct inspection *inspection, enum stream stream);

/* Every claim on registers that the stream may have at the statement, at its least age, as far as the
 * branches that are heeded show. NULL if that is not known. The caller frees it. */
struct scoreboard *stream_in_flight(struct inspection *inspection, GHashTable *flats, enum stream stream,
                                    uint32_t statement);
