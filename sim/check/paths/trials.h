/* Tries the claims that the counter pass would report, and puts its board right where they do not stand. */
#pragma once

#include "sim/check/inspection.h"
#include "sim/claims.h"

struct claim_trials {
    struct inspection *inspection;
    struct claim_judge judge; /* For the pass's boards. */
    uint64_t doubted;         /* The streams of the claims that have just been found wrong. */
    /* The rest is NULL until a claim is tried. */
    GHashTable *all;    /* struct claim_trial, by its statement and what was asked. */
    GHashTable *upheld; /* The same, by its statement and the cause and stream that were found. */
    GHashTable *flats;
    GHashTable *surveys; /* struct scoreboard or NULL, by statement and stream. */
    /* By stream: where the last survey was made that later statements can use. */
    uint32_t surveyed_at[STREAM_COUNT];
};

void claim_trials_init(struct claim_trials *trials, struct inspection *inspection);
void claim_trials_clear(struct claim_trials *trials);

/* Where one claim was wrong, its stream's others mostly are too. Puts the doubted streams right all at once,
 * for a board that is about to take the statement. */
void claim_trials_correct(struct claim_trials *trials, struct scoreboard *board, uint32_t statement);
/* Describes the path on which an operation was found to be pending at the finding's statement. */
void claim_trials_describe(const struct claim_trials *trials, uint32_t operation, enum stream stream,
                           struct finding *finding);
