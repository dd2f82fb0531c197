#include "sim/litmus/search/faults.h"

#include "sim/findings/rules.h"
#include "sim/litmus/model/future.h"
#include "sim/litmus/model/kernel/roles.h"
#include "sim/litmus/model/setup.h"

struct cache_words cache_words(const struct litmus_test *test, unsigned thread, enum cache_level level)
{
    static const char *const owners[] = {
        [SHARED_BY_CU] = "CU", [SHARED_BY_WGP] = "WGP", [SHARED_BY_ENGINE] = "SE"};
    const struct cache_description *cache = &test->system->caches[level];
    struct cache_words words;
    if (cache->sharers == SHARED_BY_DEVICE || test->launch)
        g_snprintf(words.text, sizeof words.text, "%s%s", level == CACHE_SCALAR ? "the " : "", cache->name);
    else
        g_snprintf(words.text, sizeof words.text, "%s %u's %s", owners[cache->sharers],
                   cache->sharers == SHARED_BY_CU       ? test->threads[thread].cu
                   : cache->sharers == SHARED_BY_ENGINE ? test->threads[thread].engine
                                                        : test->threads[thread].workgroup,
                   cache->name);
    return words;
}

static struct finding *stale_read_finding(const struct model *model, const struct obstacle *fault,
                                          const char *place)
{
    const struct litmus_thread *thread = &model->test->threads[fault->thread];
    const struct program *program = thread->program;
    struct finding *finding =
        finding_new(obstacle_rule(model, fault), program, fault->statement, NULL,
                    "%s in %s may read a stale copy of %s from %s, which was not invalidated after the write",
                    program_mnemonic(program, fault->statement), thread->name, place,
                    cache_words(model->test, fault->thread, fault->level).text);
    if (fault->other_statement != NO_STATEMENT)
        finding_add_note(finding, program, fault->other_statement, "it is written here, with %s",
                         program_mnemonic(program, fault->other_statement));
    if (fault->level == CACHE_SCALAR)
        finding_add_note(
            finding, program, fault->statement,
            "a scalar load sees a store only after s_dcache_inv and a wait for it; "
            "compilers use one for memory that they take to be constant, so put an acquire before "
            "the read, or make it volatile or atomic");
    else
        finding_add_note(finding, program, fault->statement, "it needs an acquire before it, at %s or wider",
                         scope_name(scope_passing(model->test->system, fault->level)));
    return finding;
}

static struct finding *held_write_finding(const struct model *model, const struct obstacle *fault,
                                          const char *place)
{
    const struct litmus_thread *thread = &model->test->threads[fault->thread];
    const struct program *program = thread->program;
    struct finding *finding =
        finding_new(obstacle_rule(model, fault), program, fault->statement, NULL,
                    "%s in %s may reach %s while another shader engine still holds a write to it",
                    program_mnemonic(program, fault->statement), thread->name, place);
    finding_add_note(
        finding, program, fault->other_statement,
        "after this %s, a release must wait for it, then run global_wb scope:SCOPE_DEV, and wait for that",
        program_mnemonic(program, fault->other_statement));
    return finding;
}

static void note_other_access(const struct model *model, const struct obstacle *fault,
                              struct finding *finding)
{
    const struct litmus_thread *other = &model->test->threads[fault->other_thread];
    finding_add_note(finding, other->program, fault->other_statement, "this %s of %s may still be in flight",
                     program_mnemonic(other->program, fault->other_statement), other->name);
}

static bool may_be_relaxed_atomics(const struct model *model, const struct obstacle *fault)
{
    return fault->needed == SCOPE_CU && model->test->launch->has_metadata &&
           access_spelling(model, fault->statement) != SPELT_PLAIN &&
           access_spelling(model, fault->other_statement) != SPELT_PLAIN;
}

static struct finding *race_finding(const struct model *model, const struct obstacle *fault,
                                    const char *place)
{
    const struct litmus_thread *threads = model->test->threads;
    const struct program *program = threads[0].program;
    struct finding *finding = finding_new(
        obstacle_rule(model, fault), program, fault->statement, NULL, "%s in %s races with %s on %s",
        program_mnemonic(program, fault->statement), threads[fault->thread].name,
        fault->thread == fault->other_thread ? "an earlier access of its own"
                                             : threads[fault->other_thread].name,
        place);
    note_other_access(model, fault, finding);
    if (may_be_relaxed_atomics(model, fault) && !litmus_language(model->test, fault->statement))
        finding_add_note(finding, program, fault->statement,
                         "if both are relaxed atomics, only their source shows it: compile with "
                         "-gline-tables-only");
    return finding;
}

/* It stands at an access that is too narrow. */
static struct finding *narrow_scope_finding(const struct model *model, struct obstacle fault,
                                            const char *place)
{
    const struct litmus_thread *threads = model->test->threads;
    const struct program *program = threads[0].program;
    const struct access_site *sites = model->automata[0]->sites;
    if (sites[fault.statement].request.scope >= fault.needed)
        fault = (struct obstacle){
            fault.kind,      fault.other_thread,    fault.other_statement, .other_thread = fault.thread,
            fault.statement, .needed = fault.needed};
    bool are_both = sites[fault.other_statement].request.scope < fault.needed;
    struct finding *finding = finding_new(
        obstacle_rule(model, &fault), program, fault.statement, NULL,
        "%s in %s meets an access of %s on %s, and %s scope:%s or wider for that",
        program_mnemonic(program, fault.statement), threads[fault.thread].name,
        threads[fault.other_thread].name, place, are_both ? "both need" : "needs", scope_name(fault.needed));
    note_other_access(model, &fault, finding);
    const struct source_language *language = litmus_language(model->test, fault.statement);
    if (language)
        finding_advise_in_source(
            finding, program, fault.statement, "make %s atomic at the %s's scope",
            are_both ? "both accesses" : "this access",
            language_scope(language, model_are_peers(model, fault.thread, fault.other_thread))->name);
    return finding;
}

struct finding *obstacle_finding(const struct model *model, const struct obstacle *obstacle)
{
    const struct litmus_thread *thread = &model->test->threads[obstacle->thread];
    if (obstacle->kind == OBSTACLE_TRAP && model->test->is_lowered)
        return finding_new(obstacle_rule(model, obstacle), thread->program, obstacle->statement, NULL,
                           "an assertion of %s can fail", thread->name);
    if (obstacle->kind == OBSTACLE_WRONG_RESULT)
        return finding_new(obstacle_rule(model, obstacle), thread->program, obstacle->statement, NULL,
                           "in some execution, %s", obstacle->why);
    if (obstacle->why) {
        struct finding *finding =
            finding_new(obstacle_rule(model, obstacle), thread->program, obstacle->statement, NULL, "%s %s",
                        thread->name, obstacle->why);
        /* That rule is a warning for the sake of padding, which a flag or an atomic is not. */
        if (obstacle->kind == OBSTACLE_UNWRITTEN)
            finding->severity = SEVERITY_ERROR;
        return finding;
    }
    g_autofree char *place = litmus_describe_place(model->test, obstacle->statement, obstacle->place);
    if (obstacle->level == CACHE_GL2)
        return held_write_finding(model, obstacle, place);
    if (obstacle->kind == OBSTACLE_NARROW_SCOPE)
        return narrow_scope_finding(model, *obstacle, place);
    return (obstacle->kind == OBSTACLE_RACE ? race_finding : stale_read_finding)(model, obstacle, place);
}

static char *hang_cause(const struct litmus_test *test, const struct hang *hang)
{
    if (hang->kind == HANG_BARRIER)
        return g_strdup("at this barrier, which never gets all the signals that it needs");
    if (hang->kind == HANG_LOOP)
        return g_strdup("in this loop, which nothing that is left to happen will end");
    const struct location *polled = &test->locations[hang->location];
    g_autofree char *location =
        test->launch ? litmus_describe_place(test, hang->statement, place_of(SPACE_GLOBAL, polled->address))
                     : g_strdup(polled->name);
    if (hang->kind == HANG_UNDRAINED)
        return g_strdup_printf("here: nothing makes GL2 write its dirty line of %s back to memory", location);
    return g_strdup_printf("here: its read of %s can go on hitting a stale line in %s", location,
                           cache_words(test, hang->thread, hang->level).text);
}

/* The scope at which a poll meets every thread that may write its location. */
static enum scope scope_to_writers(const struct model *model, const struct hang *hang)
{
    enum scope scope = scope_passing(model->test->system, CACHE_GL0);
    for (unsigned t = 0; t < model->test->thread_count; t++) {
        bool writes = model_users(model, hang->location, true) >> t & 1;
        if (writes && !(model->mates[hang->thread] >> t & 1))
            scope = MAX(scope, scope_passing(model->test->system,
                                             model->test->threads[t].is_host ? CACHE_GL2 : CACHE_GL1));
    }
    return scope;
}

struct finding *hang_finding(const struct exploration *exploration)
{
    const struct hang *hang = &exploration->hang;
    const struct program *program = exploration->test->threads[hang->thread].program;
    bool is_kernel = exploration->model->is_kernel;
    bool is_certain = !is_kernel && !exploration->can_finish && exploration_is_complete(exploration);
    model_place(exploration->model, exploration->hang_placement);
    g_autofree char *cause = hang_cause(exploration->test, hang);
    struct finding *finding =
        finding_new(&rule_possible_hang, program, hang->statement, NULL, "%s %s %s",
                    exploration->test->threads[hang->thread].name, is_certain ? "hangs" : "may hang", cause);
    if (is_certain || is_kernel)
        finding->severity = SEVERITY_ERROR;
    if (is_certain) {
        finding_add_note(finding, program, hang->statement, "no execution of the test ends");
    } else if (hang->kind == HANG_STALE) {
        finding_add_note(finding, program, hang->statement, "poll with scope:%s, or invalidate on each trip",
                         scope_name(scope_to_writers(exploration->model, hang)));
    } else if (hang->kind == HANG_UNDRAINED) {
        finding_add_note(finding, program, hang->statement, "the wave that writes it needs scope:SCOPE_SYS");
    }
    return finding;
}
