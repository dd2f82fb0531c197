#include "sim/run/races/verdicts.h"

#include "sim/run/races/wording.h"

enum { MAX_PEELED_POLLS = 8 };

/* A load of one word with nothing but waits between it and an invalidate is how compilers spell an acquire.
 */
static bool is_acquire_load(const struct program *program, const struct access_record *load)
{
    uint32_t next = load->statement + 1;
    while (next < program->statement_count &&
           program->statements[next].instruction->opcode->action == ACTION_WAIT)
        next++;
    return (load->flags & RECORD_UNIFORM) && next > load->statement + 1 && next < program->statement_count &&
           program->statements[next].instruction->opcode->action == ACTION_INVALIDATE;
}

/* The first trips of a polling loop may have been peeled off it, and those that fail are never examined. */
static bool is_poll(const struct conflicts *conflicts, uint32_t statement)
{
    for (unsigned i = 0; i < MAX_PEELED_POLLS && statement != NO_STATEMENT; i++) {
        if (conflicts->roles[statement] & ROLE_POLL)
            return true;
        statement = conflicts->reread_by[statement] - 1;
    }
    return false;
}

/* Whether it reads a flag or takes a lock. */
static bool reads_flag(const struct conflicts *conflicts, const struct access_record *record)
{
    if (is_poll(conflicts, record->statement))
        return true;
    return record->kind == ACCESS_ATOMIC
               ? record_swaps(conflicts->program, record)
               : record->kind == ACCESS_LOAD && is_acquire_load(conflicts->program, record);
}

/* Whether an access that conflicts with `other` is meant to be atomic. In LDS, and at CU scope, atomic loads
 * and stores are the same instructions as plain ones, so only their use tells. */
static bool is_meant_atomic(const struct conflicts *conflicts, const struct access_record *record,
                            const struct access_record *other)
{
    if (record->kind == ACCESS_ATOMIC || record->scope > SCOPE_CU)
        return true;
    if (record->kind == ACCESS_LOAD)
        return reads_flag(conflicts, record);
    if (!reads_flag(conflicts, other))
        return false;
    /* What remains is to tell a store that sets a flag or gives up a lock from one that initialises it. */
    if (record->flags & RECORD_AFTER_ACQUIRE)
        return true;
    if (other->kind == ACCESS_LOAD)
        return record->value != 0 || (record->flags & RECORD_AFTER_BARRIER);
    return record->value != 0 && is_poll(conflicts, other->statement);
}

/* A wrong first guess only makes the atomic that follows try again. */
static bool is_harmless_guess(const struct conflicts *conflicts, const struct access_record *load,
                              const struct access_record *write)
{
    unsigned roles = conflicts->roles[load->statement];
    return load->kind == ACCESS_LOAD && (roles & ROLE_GUESS) &&
           (write->kind == ACCESS_ATOMIC || write->scope > SCOPE_CU);
}

static enum verdict verdict_on(const struct conflicts *conflicts, const struct access_conflict *conflict)
{
    const struct access_record *earlier = &conflict->earlier, *later = &conflict->later;
    if (is_harmless_guess(conflicts, earlier, later) || is_harmless_guess(conflicts, later, earlier))
        return VERDICT_HARMLESS;
    bool both_atomic =
        is_meant_atomic(conflicts, earlier, later) && is_meant_atomic(conflicts, later, earlier);
    bool both_reach = earlier->scope >= conflict->needed && later->scope >= conflict->needed;
    if (conflict->kind == CONFLICT_STALE)
        return VERDICT_STALE;
    if (both_atomic && both_reach)
        return VERDICT_HARMLESS;
    if (conflict->kind == CONFLICT_UNWAITED && !both_atomic)
        return VERDICT_UNWAITED;
    if (!both_atomic) {
        bool agree =
            earlier->kind == ACCESS_STORE && later->kind == ACCESS_STORE && earlier->value == later->value;
        return agree && conflict_may_be_artefact(conflicts, conflict) ? VERDICT_HARMLESS : VERDICT_RACE;
    }
    const struct access_record *narrow = conflict_narrow_side(conflict);
    const struct access_record *other = narrow == earlier ? later : earlier;
    return narrow->kind == ACCESS_STORE && other->scope >= conflict->needed ? VERDICT_NARROW_STORE
                                                                            : VERDICT_NARROW;
}

struct judged {
    const struct access_conflict *conflict;
    enum verdict verdict;
};

/* A write that is then read explains a fault best. The rest makes the order the same under every seed. */
static int compare_judged(const void *left, const void *right)
{
    const struct judged *sides[] = {left, right};
    uint32_t keys[2][4];
    for (unsigned i = 0; i < 2; i++) {
        const struct access_conflict *conflict = sides[i]->conflict;
        keys[i][0] = sides[i]->verdict;
        keys[i][1] = conflict->earlier.kind != ACCESS_LOAD && conflict->later.kind == ACCESS_LOAD ? 0 : 1;
        keys[i][2] = MIN(conflict->earlier.statement, conflict->later.statement);
        keys[i][3] = MAX(conflict->earlier.statement, conflict->later.statement);
    }
    for (unsigned i = 0; i < G_N_ELEMENTS(keys[0]); i++)
        if (keys[0][i] != keys[1][i])
            return keys[0][i] < keys[1][i] ? -1 : 1;
    return 0;
}

/* How a statement figures in the findings made so far. */
enum blame {
    BLAMED_AS_RACING = 1 << 0,
    BLAMED_AS_NARROW = 1 << 1,
    BLAMED_AS_RELEASE = 1 << 2,
    BLAMED_AS_ACQUIRE = 1 << 3,
};

static bool blame_once(uint8_t *blames, uint32_t statement, enum blame blame)
{
    bool is_new = !(blames[statement] & blame);
    blames[statement] |= blame;
    return is_new;
}

static bool is_blamed(const uint8_t *blames, uint32_t statement, unsigned blame)
{
    return statement != NO_STATEMENT && (blames[statement] & blame);
}

/* Whether the conflict has a cause that no finding names yet. */
static bool has_new_cause(const struct judged *judged, uint8_t *blames)
{
    const struct access_conflict *conflict = judged->conflict;
    uint32_t earlier = conflict->earlier.statement, later = conflict->later.statement;
    if (judged->verdict <= VERDICT_RACE) {
        enum blame blame = judged->verdict == VERDICT_RACE ? BLAMED_AS_RACING : BLAMED_AS_NARROW;
        bool is_new = !((blames[earlier] | blames[later]) & blame);
        blames[earlier] |= blame;
        blames[later] |= blame;
        return is_new;
    }
    /* A race that happened to order the two is no hand-off with a step missing. */
    if (is_blamed(blames, conflict->release, BLAMED_AS_RACING) ||
        is_blamed(blames, conflict->acquire, BLAMED_AS_RACING) ||
        (blames[earlier] & blames[later] & (BLAMED_AS_RACING | BLAMED_AS_NARROW)))
        return false;
    if (judged->verdict == VERDICT_UNWAITED)
        return blame_once(blames, conflict->release, BLAMED_AS_RELEASE);
    bool follows_acquire = conflict->acquire != NO_STATEMENT && !(conflict->later.flags & RECORD_SCALAR);
    return blame_once(blames, follows_acquire ? conflict->acquire : later, BLAMED_AS_ACQUIRE);
}

static void place_in_trace(struct recorder *recorder, const struct access_conflict *conflict,
                           uint32_t statement)
{
    struct trace_point earlier = {conflict->earlier.wave, conflict->earlier.statement, TRACE_FOREVER};
    struct trace_point later = {conflict->later.wave, conflict->later.statement, conflict->cycle};
    recorder_violation_at(recorder, statement, later, earlier);
}

void conflicts_report(const struct conflicts *conflicts, const struct memory *memory,
                      struct recorder *recorder, GPtrArray *findings)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct judged));
    for (unsigned i = 0; i < conflicts->list->len; i++) {
        struct judged judged = {conflicts->list->pdata[i], verdict_on(conflicts, conflicts->list->pdata[i])};
        if (judged.verdict != VERDICT_HARMLESS)
            g_array_append_val(all, judged);
    }
    g_array_sort(all, compare_judged);

    g_autofree uint8_t *blames = g_new0(uint8_t, conflicts->program->statement_count);
    for (unsigned i = 0; i < all->len; i++) {
        const struct judged *judged = &g_array_index(all, struct judged, i);
        if (!has_new_cause(judged, blames))
            continue;
        struct finding *finding = conflict_finding(conflicts, memory, judged->conflict, judged->verdict);
        g_ptr_array_add(findings, finding);
        place_in_trace(recorder, judged->conflict, finding->place.statement);
    }
}
