#include "base/suggest.h"

enum { LONGEST_WORD = 64 };

/* Insertions, deletions, replacements and swaps of neighbours each cost 1. */
static unsigned edit_distance(struct span a, struct span b)
{
    unsigned char cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t j = 0; j <= b.length; j++)
        cost[0][j] = j;
    for (size_t i = 1; i <= a.length; i++) {
        cost[i][0] = i;
        for (size_t j = 1; j <= b.length; j++) {
            unsigned best = cost[i - 1][j - 1] + !letters_match(a.start[i - 1], b.start[j - 1]);
            best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1U);
            if (i > 1 && j > 1 && letters_match(a.start[i - 1], b.start[j - 2]) &&
                letters_match(a.start[i - 2], b.start[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = best;
        }
    }
    return cost[a.length][b.length];
}

/* A bit for each character, in either case. Some share a bit. */
static uint64_t characters_of(struct span word)
{
    enum { LOWER_CASE = 'a' - 'A', BITS = 41 /* Keeps most digits apart from the letters. */ };
    uint64_t characters = 0;
    for (size_t i = 0; i < word.length; i++)
        characters |= UINT64_C(1) << ((unsigned char)word.start[i] | LOWER_CASE) % BITS;
    return characters;
}

/* Each character that only one word has takes an edit. This rules out most of a long list cheaply. */
static unsigned least_distance(struct span a, struct span b)
{
    uint64_t in_a = characters_of(a), in_b = characters_of(b);
    return MAX(__builtin_popcountll(in_a & ~in_b), __builtin_popcountll(in_b & ~in_a));
}

struct suggestion suggestion_for(struct span typed)
{
    unsigned too_far = CLAMP(typed.length / 3, 1, 3) + 1;
    return (struct suggestion){.typed = typed, .distance = too_far};
}

void suggestion_consider(struct suggestion *suggestion, struct span candidate)
{
    size_t longer = MAX(candidate.length, suggestion->typed.length);
    size_t shorter = MIN(candidate.length, suggestion->typed.length);
    if (longer > LONGEST_WORD || longer - shorter >= suggestion->distance ||
        least_distance(suggestion->typed, candidate) >= suggestion->distance)
        return;
    unsigned distance = edit_distance(suggestion->typed, candidate);
    if (distance < suggestion->distance) {
        suggestion->distance = distance;
        suggestion->best = candidate;
    }
}

char *suggestion_phrase(const struct suggestion *suggestion)
{
    return suggestion->best.length ? g_strdup_printf("; did you mean '%.*s'?", SPAN_ARGS(suggestion->best))
                                   : g_strdup("");
}
