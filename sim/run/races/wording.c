#include "sim/run/races/wording.h"

#include "sim/findings/advice.h"
#include "sim/findings/rules.h"

struct conflict_telling {
    const struct program *program;
    const struct memory_system *system;
    const struct access_conflict *conflict;
    unsigned waves_per_workgroup;
    const char *location;
};

struct wave_phrase {
    char text[64];
};

static const struct opcode *opcode_at(const struct conflict_telling *telling, uint32_t statement)
{
    return telling->program->statements[statement].instruction->opcode;
}

static const char *mnemonic(const struct conflict_telling *telling, const struct access_record *record)
{
    return opcode_at(telling, record->statement)->name;
}

static const char *verb(const struct access_record *record)
{
    static const char *const verbs[] = {
        [ACCESS_LOAD] = "reads", [ACCESS_STORE] = "writes", [ACCESS_ATOMIC] = "updates"};
    return verbs[record->kind];
}

static struct wave_phrase wave_of(const struct conflict_telling *telling, const struct access_record *record)
{
    struct wave_phrase phrase;
    g_snprintf(phrase.text, sizeof phrase.text, "wave %u of workgroup %u",
               record->wave % telling->waves_per_workgroup, record->wave / telling->waves_per_workgroup);
    return phrase;
}

static bool crosses_workgroups(const struct conflict_telling *telling)
{
    return telling->conflict->earlier.wave / telling->waves_per_workgroup !=
           telling->conflict->later.wave / telling->waves_per_workgroup;
}

static const char *others(const struct conflict_telling *telling)
{
    return crosses_workgroups(telling) ? "another workgroup" : "another wave";
}

static const struct access_record *other_side(const struct access_conflict *conflict,
                                              const struct access_record *record)
{
    return record == &conflict->earlier ? &conflict->later : &conflict->earlier;
}

static void note_access(const struct conflict_telling *telling, struct finding *finding,
                        const struct access_record *record)
{
    finding_add_note(finding, telling->program, record->statement, "%s %s it here, with %s",
                     wave_of(telling, record).text, verb(record), mnemonic(telling, record));
}

static struct wait wait_for(const struct access_record *record)
{
    static const enum counter counters[] = {[DONE_LOADS] = COUNTER_LOAD,
                                            [DONE_STORES] = COUNTER_STORE,
                                            [DONE_LDS] = COUNTER_DS,
                                            [DONE_SCALAR] = COUNTER_KM};
    struct wait wait = wait_none();
    wait_tighten(&wait, counters[record->milestone], 0);
    return wait;
}

const struct access_record *conflict_narrow_side(const struct access_conflict *conflict)
{
    const struct access_record *earlier = &conflict->earlier, *later = &conflict->later;
    if (earlier->scope >= conflict->needed || later->scope >= conflict->needed)
        return earlier->scope < conflict->needed ? earlier : later;
    return later->kind == ACCESS_STORE || earlier->kind == ACCESS_LOAD ? earlier : later;
}

static struct finding *tell_narrow(const struct conflict_telling *telling, enum verdict verdict)
{
    const struct access_conflict *conflict = telling->conflict;
    const struct access_record *narrow = conflict_narrow_side(conflict),
                               *other = other_side(conflict, narrow);
    static const char *const dangers[] = {
        [ACCESS_LOAD] = "it may read a stale value for ever",
        [ACCESS_STORE] = "only this GPU's write-through caches carry it there",
        [ACCESS_ATOMIC] = "it may act on a cached copy and lose an update",
    };
    struct finding *finding = finding_new(&rule_narrow_scope, telling->program, narrow->statement, NULL,
                                          "%s %s %s at %s, too narrow a scope to synchronise with %s: %s",
                                          mnemonic(telling, narrow), verb(narrow), telling->location,
                                          scope_name(narrow->scope), others(telling), dangers[narrow->kind]);
    if (verdict == VERDICT_NARROW_STORE)
        finding->severity = SEVERITY_WARNING;
    note_access(telling, finding, other);
    finding_add_note(finding, telling->program, narrow->statement, "give %s `scope:%s`",
                     other->scope < conflict->needed && other->statement != narrow->statement ? "both" : "it",
                     scope_name(conflict->needed));
    return finding;
}

static void advise_on_race(const struct conflict_telling *telling, struct finding *finding,
                           const struct access_record *subject)
{
    const struct access_conflict *conflict = telling->conflict;
    const struct access_record *in_window = conflict->later.flags & RECORD_IN_WINDOW     ? &conflict->later
                                            : conflict->earlier.flags & RECORD_IN_WINDOW ? &conflict->earlier
                                                                                         : NULL;
    if (in_window && !crosses_workgroups(telling))
        finding_add_note(
            finding, telling->program, in_window->statement,
            "this comes after `s_barrier_signal` with no `s_barrier_wait` since, so that barrier does "
            "not order it");
    else if (conflict->acquire != NO_STATEMENT && conflict->acquire != conflict->later.statement)
        finding_add_note(finding, telling->program, conflict->acquire,
                         "if this load is meant to order them, wait for it first");
    else if (crosses_workgroups(telling))
        finding_add_note(finding, telling->program, subject->statement,
                         "order them with a release and an acquire at %s, or make both atomic at that scope",
                         scope_name(conflict->needed));
    else
        finding_add_note(finding, telling->program, subject->statement,
                         "put a barrier between them, with a wait for the first before its signal");
}

static struct finding *tell_race(const struct conflict_telling *telling, bool may_be_artefact)
{
    const struct access_conflict *conflict = telling->conflict;
    /* Which came first is luck, so the finding stands at the read, or else at the later line. */
    const struct access_record *subject =
        conflict->earlier.statement > conflict->later.statement ? &conflict->earlier : &conflict->later;
    if (other_side(conflict, subject)->kind == ACCESS_LOAD)
        subject = other_side(conflict, subject);
    const struct access_record *other = other_side(conflict, subject);
    struct finding *finding =
        finding_new(conflict->space == SPACE_LDS ? &rule_lds_race : &rule_global_race, telling->program,
                    subject->statement, NULL, "%s in %s %s %s, which %s %s with nothing to order the two",
                    mnemonic(telling, subject), wave_of(telling, subject).text, verb(subject),
                    telling->location, others(telling), verb(other));
    note_access(telling, finding, other);
    advise_on_race(telling, finding, subject);
    if (may_be_artefact) {
        finding->severity = SEVERITY_WARNING;
        finding_add_note(finding, telling->program, subject->statement,
                         "this may come from arguments that were taken to be zero; give them with --arg");
    }
    return finding;
}

static struct finding *tell_unwaited(const struct conflict_telling *telling)
{
    const struct access_conflict *conflict = telling->conflict;
    const struct access_record *earlier = &conflict->earlier, *later = &conflict->later;
    const struct rule *rule = &rule_global_race;
    if (conflict->space == SPACE_LDS)
        rule = &rule_lds_race;
    else if (earlier->kind != ACCESS_LOAD && later->kind != ACCESS_STORE)
        rule = &rule_stale_read;
    struct finding *finding =
        finding_new(rule, telling->program, conflict->release, NULL,
                    "%s lets %s go on while %s may still be in flight, and that wave then %s the same bytes",
                    opcode_at(telling, conflict->release)->name, others(telling), mnemonic(telling, earlier),
                    verb(later));
    finding_add_note(finding, telling->program, earlier->statement, "%s %s %s here",
                     wave_of(telling, earlier).text, verb(earlier), telling->location);
    note_access(telling, finding, later);
    struct wait wait = wait_for(earlier);
    finding_suggest_wait(finding, telling->program, conflict->release, &wait);
    return finding;
}

static void advise_on_stale_scalar(const struct conflict_telling *telling, struct finding *finding)
{
    const struct access_conflict *conflict = telling->conflict;
    struct wait wait = wait_for(&conflict->earlier);
    if (conflict->earlier.wave == conflict->later.wave)
        finding_suggest_wait(finding, telling->program, conflict->later.statement, &wait);
    finding_add_note(
        finding, telling->program, conflict->later.statement,
        "insert `s_dcache_inv` and `s_wait_kmcnt 0` directly before this line, or use a vector load");
}

static void advise_on_stale_vector(const struct conflict_telling *telling, struct finding *finding)
{
    const struct access_conflict *conflict = telling->conflict;
    enum scope needed = conflict->gl1_is_fresh ? scope_passing(telling->system, CACHE_GL0) : conflict->needed;
    if (conflict->invalidate != NO_STATEMENT) {
        enum scope scope = instruction_scope(telling->program->statements[conflict->invalidate].instruction);
        if (scope < needed)
            finding_add_note(
                finding, telling->program, conflict->invalidate,
                "this invalidate's %s is too narrow: it leaves %s as it is", scope_name(scope),
                telling->system
                    ->caches[scope < scope_passing(telling->system, CACHE_GL0) ? CACHE_GL0 : CACHE_GL1]
                    .name);
        else
            finding_add_note(finding, telling->program, conflict->invalidate,
                             "this invalidate is too early: the write was not yet known to be complete");
    }
    bool after_barrier = opcode_at(telling, conflict->acquire)->unit == UNIT_CONTROL;
    finding_add_note(finding, telling->program, conflict->acquire, "insert `global_inv scope:%s` after %s",
                     scope_name(needed), after_barrier ? "this barrier" : "the wait for this load");
}

static struct finding *tell_stale(const struct conflict_telling *telling)
{
    const struct access_conflict *conflict = telling->conflict;
    const struct access_record *write = &conflict->earlier, *read = &conflict->later;
    enum cache_level level = read->flags & RECORD_SCALAR ? CACHE_SCALAR
                             : read->scope < scope_passing(telling->system, CACHE_GL0) &&
                                     (conflict->gl1_is_fresh || !conflict->gl0_is_fresh)
                                 ? CACHE_GL0
                                 : CACHE_GL1;
    struct finding *finding = finding_new(
        &rule_stale_read, telling->program, read->statement, NULL,
        "%s in %s may read a stale copy of %s from %s%s, which was not invalidated after %s wrote it",
        mnemonic(telling, read), wave_of(telling, read).text, telling->location,
        level == CACHE_SCALAR ? "the " : "", telling->system->caches[level].name,
        write->wave == read->wave ? "the wave itself" : others(telling));
    note_access(telling, finding, write);
    if (level == CACHE_SCALAR)
        advise_on_stale_scalar(telling, finding);
    else
        advise_on_stale_vector(telling, finding);
    return finding;
}

struct finding *conflict_finding(const struct conflicts *conflicts, const struct memory *memory,
                                 const struct access_conflict *conflict, enum verdict verdict)
{
    g_autofree char *location = space_describe(memory, conflict->space, conflict->address);
    struct conflict_telling telling = {conflicts->program, memory_system_of(conflicts->program->target),
                                       conflict, conflicts->waves_per_workgroup, location};
    switch (verdict) {
    case VERDICT_RACE:
        return tell_race(&telling, conflict_may_be_artefact(conflicts, conflict));
    case VERDICT_UNWAITED:
        return tell_unwaited(&telling);
    case VERDICT_STALE:
        return tell_stale(&telling);
    default:
        return tell_narrow(&telling, verdict);
    }
}
