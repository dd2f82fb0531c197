/* The words that name a code sequence, as `wavesim lower` and a file of replacement sequences take them. */
#pragma once

#include "sim/lower/lower.h"

enum { OPERATION_FENCE = LOWER_COMPARE_SWAP + 1, NOT_NAMED = -1 };

struct sequence_query {
    int operation;                                 /* An enum source_kind, or OPERATION_FENCE. */
    int ordering, failure_ordering, scope, spaces; /* Like `operation`, each may be NOT_NAMED. */
    int spans_cus;
    bool is_one_as, is_volatile, is_nontemporal;
};

static inline struct sequence_query sequence_query_any(void)
{
    return (struct sequence_query){NOT_NAMED, NOT_NAMED, NOT_NAMED, NOT_NAMED, NOT_NAMED, NOT_NAMED};
}

/* Returns what is wrong with the word, which the caller frees, or NULL. */
char *sequence_query_take(struct sequence_query *query, struct span word);
