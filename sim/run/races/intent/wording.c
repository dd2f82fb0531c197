#include "sim/run/races/intent/wording.h"

#include "sim/findings/advice.h"
#include "sim/findings/rules.h"
#include "sim/run/launch/work_item_names.h"
#include "sim/run/races/intent/source_advice.h"

struct conflict_telling {
    const struct program *program;
    const struct memory_system *system;
    const struct access_conflict *conflict;
    const struct race_evidence *evidence;
    struct conflict_place place;
    const char *location;
};

struct wave_phrase {
    char text[96];
};

static const struct opcode *opcode_at(const struct conflict_telling *telling, uint32_t statement)
{
    return telling->program->statements[statement].instruction->opcode;
}

static const char *mnemonic(const struct conflict_telling *telling, const struct conflict_side *side)
{
    return opcode_at(telling, side->site.statement)->name;
}

static const char *verb(const struct conflict_side *side)
{
    static const char *const verbs[] = {
        [ACCESS_LOAD] = "reads", [ACCESS_STORE] = "writes", [ACCESS_ATOMIC] = "updates"};
    return verbs[side->site.kind];
}

static struct wave_phrase wave_of(const struct conflict_telling *telling, const struct conflict_side *side)
{
    const struct prepared_launch *launch = telling->evidence->launch;
    unsigned index = side->wave % launch->waves_per_workgroup,
             workgroup = side->wave / launch->waves_per_workgroup;
    g_autofree char *work_item = launch_work_item(launch, index, side->lane);
    struct wave_phrase phrase;
    if (side->site.milestone == DONE_SCALAR || side->site.milestone == DONE_TENSORS)
        g_snprintf(phrase.text, sizeof phrase.text, "wave %u of workgroup %u", index, workgroup);
    else
        g_snprintf(phrase.text, sizeof phrase.text, "work-item %s (wave %u of workgroup %u)", work_item,
                   index, workgroup);
    return phrase;
}

static bool crosses_workgroups(const struct conflict_telling *telling)
{
    return !conflict_is_local(telling->evidence, telling->conflict);
}

static const char *others(const struct conflict_telling *telling)
{
    return crosses_workgroups(telling) ? "another workgroup" : "another wave";
}

static void note_access(const struct conflict_telling *telling, struct finding *finding,
                        const struct conflict_side *side)
{
    finding_add_note(finding, telling->program, side->site.statement, "%s %s it here, with %s%s",
                     wave_of(telling, side).text, verb(side), mnemonic(telling, side),
                     telling->conflict->kind != CONFLICT_UNORDERED ? ""
                     : side == &telling->conflict->earlier         ? ", which came first in this run"
                                                                   : ", which came second in this run");
}

static struct wait wait_for(const struct conflict_side *side)
{
    static const enum counter counters[] = {[DONE_LOADS] = COUNTER_LOAD,
                                            [DONE_STORES] = COUNTER_STORE,
                                            [DONE_LDS] = COUNTER_DS,
                                            [DONE_SCALAR] = COUNTER_KM,
                                            [DONE_ASYNC_LOADS] = COUNTER_ASYNC,
                                            [DONE_ASYNC_STORES] = COUNTER_ASYNC,
                                            [DONE_TENSORS] = COUNTER_TENSOR};
    struct wait wait = wait_none();
    wait_tighten(&wait, counters[side->site.milestone], 0);
    return wait;
}

static struct finding *tell_narrow(const struct conflict_telling *telling, enum race_verdict verdict)
{
    const struct access_conflict *conflict = telling->conflict;
    const struct conflict_side *narrow = narrow_side(telling->evidence, conflict),
                               *other = other_side(conflict, narrow);
    static const char *const dangers[] = {
        [ACCESS_LOAD] = "it may read a stale value for ever",
        [ACCESS_STORE] = "only this GPU's write-through caches carry it there",
        [ACCESS_ATOMIC] = "it may act on a cached copy and lose an update",
    };
    struct finding *finding =
        finding_new(telling->place.rule, telling->program, telling->place.statement, NULL,
                    "%s in %s %s %s at %s, too narrow a scope to synchronise with %s: %s",
                    mnemonic(telling, narrow), wave_of(telling, narrow).text, verb(narrow), telling->location,
                    scope_name(narrow->site.scope), others(telling), dangers[narrow->site.kind]);
    if (verdict == VERDICT_NARROW_STORE)
        finding->severity = SEVERITY_WARNING;
    note_access(telling, finding, other);
    finding_add_note(finding, telling->program, narrow->site.statement, "give %s `scope:%s`",
                     other->site.scope < conflict->needed && other->site.statement != narrow->site.statement
                         ? "both"
                         : "it",
                     scope_name(conflict->needed));
    return finding;
}

static void advise_on_race(const struct conflict_telling *telling, struct finding *finding,
                           const struct conflict_side *subject)
{
    const struct access_conflict *conflict = telling->conflict;
    const struct conflict_side *in_window = conflict->later.site.flags & SITE_IN_WINDOW ? &conflict->later
                                            : conflict->earlier.site.flags & SITE_IN_WINDOW
                                                ? &conflict->earlier
                                                : NULL;
    if (in_window && !crosses_workgroups(telling))
        finding_add_note(
            finding, telling->program, in_window->site.statement,
            "this comes after `s_barrier_signal` with no `s_barrier_wait` since, so that barrier does "
            "not order it");
    else if (conflict->acquire != NO_STATEMENT && conflict->acquire != conflict->later.site.statement)
        finding_add_note(finding, telling->program, conflict->acquire,
                         "if this load is meant to order them, wait for it first");
    else if (crosses_workgroups(telling))
        finding_add_note(finding, telling->program, subject->site.statement,
                         "order them with a release and an acquire at %s, or make both atomic at that scope",
                         scope_name(conflict->needed));
    else
        finding_add_note(finding, telling->program, subject->site.statement,
                         "put a barrier between them, with a wait for the first before its signal");
}

/* Which came first is luck, so a race's finding stands at the read, or else at the later line. */
static const struct conflict_side *racing_side(const struct access_conflict *conflict)
{
    const struct conflict_side *side = conflict->earlier.site.statement > conflict->later.site.statement
                                           ? &conflict->earlier
                                           : &conflict->later;
    return other_side(conflict, side)->site.kind == ACCESS_LOAD ? other_side(conflict, side) : side;
}

static struct finding *tell_race(const struct conflict_telling *telling, enum race_verdict verdict)
{
    const struct conflict_side *subject = racing_side(telling->conflict),
                               *other = other_side(telling->conflict, subject);
    struct finding *finding = finding_new(telling->place.rule, telling->program, telling->place.statement,
                                          NULL, "%s in %s %s %s, which %s %s with nothing to order the two",
                                          mnemonic(telling, subject), wave_of(telling, subject).text,
                                          verb(subject), telling->location, others(telling), verb(other));
    note_access(telling, finding, other);
    advise_on_race(telling, finding, subject);
    if (verdict == VERDICT_VOLATILE) {
        finding->severity = SEVERITY_WARNING;
        finding_add_note(finding, telling->program, subject->site.statement,
                         "`volatile` orders nothing; this is right only if both are atomics at system scope, "
                         "which look the same");
    } else if (verdict == VERDICT_RELAXED) {
        finding->severity = SEVERITY_WARNING;
        finding_add_note(
            finding, telling->program, subject->site.statement,
            "this is right only if both are relaxed atomics, which the source here does not show");
    } else if (verdict == VERDICT_UNTRIED) {
        finding_add_note(finding, telling->program, subject->site.statement,
                         "that is right if the load polls a flag, which there was no time left to find out");
    } else if (telling->evidence->launch->layout.values_assumed && telling->conflict->space == SPACE_GLOBAL) {
        finding->severity = SEVERITY_WARNING;
        finding_add_note(finding, telling->program, subject->site.statement,
                         "this may come from arguments that were taken to be zero; give them with --arg");
    } else if (conflict_may_be_relaxed(telling->evidence, telling->conflict)) {
        finding_add_note(
            finding, telling->program, subject->site.statement,
            "relaxed atomics would look the same here; if these are, compile with -gline-tables-only, "
            "and wavesim reads that in the source");
    }
    return finding;
}

static struct finding *tell_own_unwaited(const struct conflict_telling *telling)
{
    const struct conflict_side *earlier = &telling->conflict->earlier, *later = &telling->conflict->later;
    struct finding *finding =
        finding_new(telling->place.rule, telling->program, telling->place.statement, NULL,
                    "%s in %s %s %s while the wave's own %s may still be in flight; a copy keeps no order "
                    "with other accesses",
                    mnemonic(telling, later), wave_of(telling, later).text, verb(later), telling->location,
                    mnemonic(telling, earlier));
    note_access(telling, finding, earlier);
    struct wait wait = wait_for(earlier);
    finding_suggest_wait(finding, telling->program, later->site.statement, &wait);
    return finding;
}

static struct finding *tell_unwaited(const struct conflict_telling *telling)
{
    const struct access_conflict *conflict = telling->conflict;
    const struct conflict_side *earlier = &conflict->earlier, *later = &conflict->later;
    struct finding *finding =
        finding_new(telling->place.rule, telling->program, telling->place.statement, NULL,
                    "%s lets %s go on while %s may still be in flight, and that wave then %s the same bytes",
                    opcode_at(telling, conflict->release)->name, others(telling), mnemonic(telling, earlier),
                    verb(later));
    finding_add_note(finding, telling->program, earlier->site.statement, "%s %s %s here",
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
    bool is_own = conflict->earlier.wave == conflict->later.wave;
    if (is_own)
        finding_suggest_wait(finding, telling->program, conflict->later.site.statement, &wait);
    g_autofree char *code =
        g_strconcat(is_own ? finding->mend : "", is_own ? "\n" : "", "s_dcache_inv\ns_wait_kmcnt 0", NULL);
    finding_set_mend(finding, telling->program, conflict->later.site.statement, false, code);
    finding_add_note(
        finding, telling->program, conflict->later.site.statement,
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
    enum unit unit = opcode_at(telling, conflict->acquire)->unit;
    bool after_barrier = unit == UNIT_CONTROL;
    const char *wait = after_barrier       ? ""
                       : unit == UNIT_SMEM ? "s_wait_kmcnt 0\n"
                                           : "s_wait_loadcnt_dscnt 0\n";
    g_autofree char *code = g_strdup_printf("%sglobal_inv scope:%s", wait, scope_name(needed));
    finding_set_mend(finding, telling->program, conflict->acquire, true, code);
    finding_add_note(finding, telling->program, conflict->acquire, "insert `global_inv scope:%s` after %s",
                     scope_name(needed), after_barrier ? "this barrier" : "the wait for this load");
}

static struct finding *tell_stale(const struct conflict_telling *telling)
{
    const struct access_conflict *conflict = telling->conflict;
    const struct conflict_side *write = &conflict->earlier, *read = &conflict->later;
    enum cache_level level = read->site.milestone == DONE_SCALAR ? CACHE_SCALAR
                             : read->site.scope < scope_passing(telling->system, CACHE_GL0) &&
                                     (conflict->gl1_is_fresh || !conflict->gl0_is_fresh)
                                 ? CACHE_GL0
                                 : CACHE_GL1;
    struct finding *finding = finding_new(
        telling->place.rule, telling->program, telling->place.statement, NULL,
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

struct conflict_place conflict_place(const struct race_evidence *evidence,
                                     const struct access_conflict *conflict, enum race_verdict verdict)
{
    const struct rule *race = conflict->space == SPACE_LDS ? &rule_lds_race : &rule_global_race;
    bool reads_write =
        conflict->earlier.site.kind != ACCESS_LOAD && conflict->later.site.kind != ACCESS_STORE;
    switch (verdict) {
    case VERDICT_NARROW:
    case VERDICT_NARROW_STORE:
        return (struct conflict_place){&rule_narrow_scope, narrow_side(evidence, conflict)->site.statement};
    case VERDICT_UNWAITED:
        return (struct conflict_place){
            conflict->space == SPACE_GLOBAL && reads_write ? &rule_stale_read : race, conflict->release};
    case VERDICT_STALE:
        return (struct conflict_place){&rule_stale_read, conflict->later.site.statement};
    default:
        return (struct conflict_place){verdict == VERDICT_UNTRIED ? &rule_undecided : race,
                                       racing_side(conflict)->site.statement};
    }
}

static struct finding *tell(const struct conflict_telling *telling, enum race_verdict verdict)
{
    const struct access_conflict *conflict = telling->conflict;
    switch (verdict) {
    case VERDICT_NARROW:
    case VERDICT_NARROW_STORE:
        return tell_narrow(telling, verdict);
    case VERDICT_UNWAITED:
        return conflict->earlier.wave == conflict->later.wave ? tell_own_unwaited(telling)
                                                              : tell_unwaited(telling);
    case VERDICT_STALE:
        return tell_stale(telling);
    default:
        return tell_race(telling, verdict);
    }
}

struct finding *conflict_finding(const struct race_evidence *evidence, const struct access_conflict *conflict,
                                 enum race_verdict verdict)
{
    g_autofree char *location = conflict_location(evidence, conflict);
    struct conflict_telling telling = {evidence->code->program,
                                       evidence->code->machine->system,
                                       conflict,
                                       evidence,
                                       conflict_place(evidence, conflict, verdict),
                                       location};
    struct finding *finding = tell(&telling, verdict);
    advise_in_source(evidence, conflict, verdict, finding);
    return finding;
}
