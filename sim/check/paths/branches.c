#include "sim/check/paths/branches.h"

/* Past this, the tests that were met first are forgotten. */
enum { MOST_TESTS = 64 };

/* The tests of one path, all in terms of the place that has been reached. */
struct path_replay {
    struct branch_tests *branches;
    const struct value *tests[MOST_TESTS];
    uint32_t origins[MOST_TESTS]; /* The site of each one's branch, or NO_SITE. */
    unsigned count;
    bool reads_masks; /* Branches on VCC and EXEC are tried too. */
};

void branch_tests_init(struct branch_tests *tests, struct value_lookup *lookup)
{
    *tests = (struct branch_tests){lookup, condition_store_new(lookup->store),
                                   g_new0(const struct value *, lookup->sites.edge_count),
                                   g_new0(bool, lookup->sites.count), g_new0(bool, lookup->sites.count)};
    tests->is_heeded[NO_SITE] = true;
}

void branch_tests_clear(struct branch_tests *tests)
{
    condition_store_free(tests->store);
    g_free(tests->by_edge);
    g_free(tests->is_heeded);
    g_free(tests->enters_call);
}

/* NULL if the edge is taken whatever the values. */
static const struct value *test_of(struct branch_tests *tests, uint32_t site, const struct site_edge *edge)
{
    const struct value **test = &tests->by_edge[edge - tests->lookup->sites.edges];
    if (!*test)
        *test = lookup_edge_test(tests->lookup, site, edge);
    if (!*test)
        *test = value_constant(tests->lookup->store, 1);
    return value_is(*test, 1) ? NULL : *test;
}

struct edge_rewrite {
    struct value_lookup *lookup;
    struct path_link link;
};

static const struct value *rewrite_for_edge(void *context, const struct value *value)
{
    const struct edge_rewrite *rewrite = context;
    return lookup_before_edge(rewrite->lookup, value, rewrite->link.site, rewrite->link.edge);
}

const struct conditions *conditions_before_edge(struct branch_tests *tests,
                                                const struct conditions *conditions, uint32_t site,
                                                const struct site_edge *edge)
{
    return conditions_change(tests->store, conditions, site, rewrite_for_edge,
                             &(struct edge_rewrite){tests->lookup, {site, edge}},
                             tests->is_heeded[edge->from] ? test_of(tests, site, edge) : NULL);
}

static void remove_test(struct path_replay *replay, unsigned at)
{
    unsigned after = --replay->count - at;
    memmove(&replay->tests[at], &replay->tests[at + 1], after * sizeof(const struct value *));
    memmove(&replay->origins[at], &replay->origins[at + 1], after * sizeof *replay->origins);
}

static bool tests_mask(const struct branch_tests *tests, const struct site_edge *edge)
{
    const struct flow_site *from = &tests->lookup->sites.all[edge->from];
    if (from->kind != SITE_CODE)
        return false;
    enum stem stem = instruction_at(tests->lookup->inspection, from->end - 1)->opcode->stem;
    return stem >= STEM_CBRANCH_VCCZ && stem <= STEM_CBRANCH_EXECNZ;
}

/* Takes the tests over one link. Returns those that are new, a bit each. */
static uint64_t go_back(struct path_replay *replay, struct path_link link)
{
    bool is_tried = link.edge && (replay->reads_masks || !tests_mask(replay->branches, link.edge));
    const struct value *test = is_tried ? test_of(replay->branches, link.site, link.edge) : NULL;
    if (test && replay->count == MOST_TESTS)
        remove_test(replay, 0);
    uint64_t changed = 0;
    for (unsigned i = 0; i < replay->count; i++) {
        if (replay->tests[i]->site < link.site)
            continue;
        replay->tests[i] =
            lookup_before_edge(replay->branches->lookup, replay->tests[i], link.site, link.edge);
        if (!replay->tests[i] || value_is(replay->tests[i], 1))
            remove_test(replay, i--);
        else
            changed |= UINT64_C(1) << i;
    }
    if (test) {
        changed |= UINT64_C(1) << replay->count;
        replay->tests[replay->count] = test;
        replay->origins[replay->count++] = link.edge->from;
    }
    return changed;
}

static bool can_hold(const struct path_replay *replay, uint64_t chosen)
{
    const struct value *tests[MOST_TESTS];
    unsigned count = 0;
    /* The newest first, since a set of conditions holds only so many. */
    for (unsigned i = replay->count; i-- > 0;)
        if (chosen >> i & 1)
            tests[count++] = replay->tests[i];
    return conditions_of(replay->branches->store, tests, count);
}

/* The chosen tests, and all that share a leaf with them, at any remove. */
static uint64_t with_related(const struct path_replay *replay, uint64_t chosen)
{
    uint64_t leaves = 0, before;
    do {
        before = leaves;
        for (unsigned i = 0; i < replay->count; i++)
            if ((chosen >> i & 1) || (replay->tests[i]->leaves & leaves)) {
                chosen |= UINT64_C(1) << i;
                leaves |= replay->tests[i]->leaves;
            }
    } while (leaves != before);
    return chosen;
}

/* Returns whether any was not heeded before. */
static bool heed(const struct path_replay *replay, uint64_t chosen)
{
    bool is_news = false;
    for (; chosen; chosen &= chosen - 1) {
        bool *is_heeded = &replay->branches->is_heeded[replay->origins[__builtin_ctzll(chosen)]];
        is_news |= !*is_heeded;
        *is_heeded = true;
    }
    return is_news;
}

/* Heeds a least part of the tests that still cannot hold. If that was heeded already, the path stands for
 * others, such as more trips of a loop, and it is the related tests that may bound those. */
static bool heed_contradiction(struct path_replay *replay, uint64_t related)
{
    uint64_t chosen = related;
    for (uint64_t left = chosen; left; left &= left - 1)
        if (!can_hold(replay, chosen & ~(left & -left)))
            chosen &= ~(left & -left);
    if (heed(replay, chosen) || heed(replay, related))
        return true;
    for (unsigned i = replay->count; i-- > 0;)
        if (chosen >> i & 1)
            remove_test(replay, i);
    return false;
}

/* Heeds each branch of the path that tests something which a heeded one does: a loop's bound, once it has
 * been passed, is in no contradiction, but says how far the counter can go. */
static bool heed_alike(struct branch_tests *tests, const struct path_link *links, uint32_t count)
{
    uint64_t leaves = 0;
    bool is_news = false;
    for (uint32_t i = 0; i < 2 * count; i++) {
        struct path_link link = links[i % count];
        const struct value *test = link.edge ? test_of(tests, link.site, link.edge) : NULL;
        if (test && tests->is_heeded[link.edge->from])
            leaves |= i < count ? test->leaves : 0;
        else if (test && i >= count && (test->leaves & leaves))
            is_news = tests->is_heeded[link.edge->from] = true;
    }
    return is_news;
}

static bool needs_callee(const struct path_replay *replay, uint32_t after_call)
{
    for (unsigned i = 0; i < replay->count; i++)
        if (replay->tests[i]->site >= after_call)
            return true;
    return false;
}

enum replay_outcome { REPLAY_HOLDS, REPLAY_TEACHES, REPLAY_STANDS_FOR_OTHERS };

static enum replay_outcome replay_path(struct path_replay replay, const struct path_link *links,
                                       uint32_t count)
{
    enum replay_outcome outcome = REPLAY_HOLDS;
    for (uint32_t i = 0; i < count; i++) {
        if (!links[i].edge && needs_callee(&replay, links[i].site)) {
            replay.branches->enters_call[links[i].site] = true;
            return REPLAY_TEACHES;
        }
        uint64_t changed = go_back(&replay, links[i]), related = changed ? with_related(&replay, changed) : 0;
        if (!related || can_hold(&replay, related))
            continue;
        if (heed_contradiction(&replay, related))
            return REPLAY_TEACHES;
        outcome = REPLAY_STANDS_FOR_OTHERS;
    }
    return outcome;
}

bool branches_learn_from(struct branch_tests *tests, const struct value *test, const struct path_link *links,
                         uint32_t count)
{
    /* Scalar tests are mostly enough, and far cheaper to work out than lane masks. */
    struct path_replay replay = {tests, {test}, {NO_SITE}, test != NULL};
    if (replay_path(replay, links, count) == REPLAY_TEACHES)
        return true;
    replay.reads_masks = true;
    enum replay_outcome outcome = replay_path(replay, links, count);
    return outcome == REPLAY_TEACHES ||
           (outcome == REPLAY_STANDS_FOR_OTHERS && heed_alike(tests, links, count));
}
