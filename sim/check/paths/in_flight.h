/* Whether an operation can really be in flight at a statement, on a path that can be taken. */
#pragma once

#include "sim/check/paths/paths.h"
#include "sim/claims.h"

/* For the operation that the statement `operation` issues in `stream`. */
enum path_answer operation_in_flight(struct inspection *inspection, uint32_t operation, enum stream stream,
                                     uint32_t statement, struct path *path);

/* The claims that have been questioned, with the answers. The stream of each that is found wrong is added to
 * `doubted`. */
struct claim_trials *claim_trials_new(struct inspection *inspection, uint64_t *doubted);
void claim_trials_free(struct claim_trials *trials);

/* For a struct claim_judge whose context is the trials. */
bool claim_may_be_pending(void *trials, struct claim *claim, uint32_t statement);
/* Where one claim was wrong, its stream's others mostly are too. Puts those of the doubted streams right all
 * at once, for a board that is about to take the statement. */
void claim_trials_correct(struct claim_trials *trials, struct scoreboard *board, uint32_t statement);
/* Describes the path on which an operation was found to be pending at the finding's statement. */
void claim_trials_describe(const struct claim_trials *trials, uint32_t operation, enum stream stream,
                           struct finding *finding);
