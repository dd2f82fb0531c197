#include "sim/run/races/intent/causes.h"

#include "base/sorted.h"
#include "sim/run/races/intent/wording.h"

struct judged {
    const struct access_conflict *conflict;
    enum race_verdict verdict;
};

/* A write that is then read explains a fault best. The rest makes the order the same under every seed. */
static int compare_judged(const void *left, const void *right)
{
    const struct judged *sides[] = {left, right};
    uint32_t keys[2][4];
    for (unsigned i = 0; i < 2; i++) {
        const struct access_conflict *conflict = sides[i]->conflict;
        keys[i][0] = sides[i]->verdict;
        keys[i][1] =
            conflict->earlier.site.kind != ACCESS_LOAD && conflict->later.site.kind == ACCESS_LOAD ? 0 : 1;
        keys[i][2] = MIN(conflict->earlier.site.statement, conflict->later.site.statement);
        keys[i][3] = MAX(conflict->earlier.site.statement, conflict->later.site.statement);
    }
    for (unsigned i = 0; i < G_N_ELEMENTS(keys[0]); i++)
        if (keys[0][i] != keys[1][i])
            return COMPARE(keys[0][i], keys[1][i]);
    return 0;
}

/* How a statement figures in the findings made so far. */
enum blame {
    BLAMED_AS_RACING = 1 << 0,
    BLAMED_AS_NARROW = 1 << 1,
    BLAMED_AS_RELEASE = 1 << 2,
    BLAMED_AS_ACQUIRE = 1 << 3,
};

static unsigned blames_of(GHashTable *blames, uint32_t statement)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(blames, GUINT_TO_POINTER(statement)));
}

/* Returns whether it is new. */
static bool blame_once(GHashTable *blames, uint32_t statement, enum blame blame)
{
    unsigned before = blames_of(blames, statement);
    g_hash_table_insert(blames, GUINT_TO_POINTER(statement), GUINT_TO_POINTER(before | blame));
    return !(before & blame);
}

/* Whether the conflict has a cause that no finding names yet. */
static bool has_new_cause(const struct judged *judged, GHashTable *blames)
{
    const struct access_conflict *conflict = judged->conflict;
    uint32_t earlier = conflict->earlier.site.statement, later = conflict->later.site.statement;
    if (judged->verdict != VERDICT_UNWAITED && judged->verdict != VERDICT_STALE) {
        enum blame blame = judged->verdict >= VERDICT_RACE ? BLAMED_AS_RACING : BLAMED_AS_NARROW;
        bool is_new = !((blames_of(blames, earlier) | blames_of(blames, later)) & blame);
        blame_once(blames, earlier, blame);
        blame_once(blames, later, blame);
        return is_new;
    }
    /* A race that happened to order the two is no hand-off with a step missing. */
    if (((blames_of(blames, conflict->release) | blames_of(blames, conflict->acquire)) & BLAMED_AS_RACING) ||
        (blames_of(blames, earlier) & blames_of(blames, later) & (BLAMED_AS_RACING | BLAMED_AS_NARROW)))
        return false;
    if (judged->verdict == VERDICT_UNWAITED)
        return blame_once(blames, conflict->release, BLAMED_AS_RELEASE);
    bool follows_acquire = conflict->acquire != NO_STATEMENT && conflict->later.site.milestone != DONE_SCALAR;
    return blame_once(blames, follows_acquire ? conflict->acquire : later, BLAMED_AS_ACQUIRE);
}

static void place_in_trace(struct recorder *recorder, const struct access_conflict *conflict,
                           uint32_t statement)
{
    struct trace_point earlier = {conflict->earlier.wave, conflict->earlier.site.statement, TRACE_FOREVER};
    struct trace_point later = {conflict->later.wave, conflict->later.site.statement, conflict->cycle};
    recorder_violation_at(recorder, statement, later, earlier);
}

/* A finding that is allowed on its line takes no blame, so that it hides no other. */
void report_causes(const struct race_evidence *evidence, struct run_log *log)
{
    const struct conflicts *conflicts = &evidence->conflicts;
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct judged));
    for (unsigned i = 0; i < conflicts_count(conflicts); i++) {
        struct judged judged = {conflicts->list->pdata[i], verdict_on(evidence, conflicts->list->pdata[i])};
        if (judged.verdict != VERDICT_HARMLESS)
            g_array_append_val(all, judged);
    }
    g_array_sort(all, compare_judged);

    g_autoptr(GHashTable) blames = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) allowed = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < all->len; i++) {
        const struct judged *judged = &g_array_index(all, struct judged, i);
        struct conflict_place place = conflict_place(evidence, judged->conflict, judged->verdict);
        if (!has_new_cause(judged, program_allows(log->program, place.statement, place.rule->name) ? allowed
                                                                                                   : blames))
            continue;
        g_ptr_array_add(log->findings, conflict_finding(evidence, judged->conflict, judged->verdict));
        place_in_trace(log->recorder, judged->conflict, place.statement);
    }
    if (conflicts->is_cut_short)
        g_ptr_array_add(log->findings,
                        finding_new(&rule_undecided, log->program, evidence->launch->launch.kernel->first,
                                    NULL, "there are too many conflicts to judge them all"));
}
