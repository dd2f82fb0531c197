#include "sim/litmus/search/faults.h"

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

static const char *mnemonic_at(const struct program *program, uint32_t statement)
{
    return program->statements[statement].instruction->opcode->name;
}

static struct finding *stale_read_finding(const struct model *model, const struct obstacle *fault,
                                          const char *place)
{
    const struct litmus_thread *thread = &model->test->threads[fault->thread];
    const struct program *program = thread->program;
    struct finding *finding =
        finding_new(obstacle_rule(model, fault), program, fault->statement, NULL,
                    "%s in %s may read a stale copy of %s from %s, which was not invalidated after the write",
                    mnemonic_at(program, fault->statement), thread->name, place,
                    cache_words(model->test, fault->thread, fault->level).text);
    if (fault->other_statement != NO_STATEMENT)
        finding_add_note(finding, program, fault->other_statement, "it is written here, with %s",
                         mnemonic_at(program, fault->other_statement));
    if (fault->level == CACHE_SCALAR)
        finding_add_note(finding, program, fault->statement,
                         "a scalar load sees a store only after s_dcache_inv and a wait for it; "
                         "compilers use one for memory that they take to be constant, so make the read "
                         "volatile or atomic");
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
                    mnemonic_at(program, fault->statement), thread->name, place);
    finding_add_note(
        finding, program, fault->other_statement,
        "after this %s, a release must wait for it, then run global_wb scope:SCOPE_DEV, and wait for that",
        mnemonic_at(program, fault->other_statement));
    return finding;
}

static struct finding *conflict_finding(const struct model *model, const struct obstacle *fault,
                                        const char *place)
{
    const struct litmus_thread *threads = model->test->threads;
    const struct program *program = threads[0].program;
    const char *mnemonic = mnemonic_at(program, fault->statement),
               *other = mnemonic_at(program, fault->other_statement);
    struct finding *finding =
        fault->kind == OBSTACLE_RACE
            ? finding_new(obstacle_rule(model, fault), program, fault->statement, NULL,
                          "%s in %s races with %s on %s", mnemonic, threads[fault->thread].name,
                          fault->thread == fault->other_thread ? "an earlier access of its own"
                                                               : threads[fault->other_thread].name,
                          place)
            : finding_new(obstacle_rule(model, fault), program, fault->statement, NULL,
                          "%s in %s meets an access of %s on %s, and both need scope:%s or wider for that",
                          mnemonic, threads[fault->thread].name, threads[fault->other_thread].name, place,
                          scope_name(fault->needed));
    finding_add_note(finding, program, fault->other_statement, "this %s of %s may still be in flight", other,
                     threads[fault->other_thread].name);
    if (fault->kind == OBSTACLE_RACE && fault->thread != fault->other_thread)
        finding_add_note(finding, program, fault->statement,
                         "order them with %sa release after the one and an acquire before the other; "
                         "--repair says whether waits would do",
                         model->peers[fault->thread] >> fault->other_thread & 1 ? "a barrier, or " : "");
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
    if (obstacle->why)
        return finding_new(obstacle_rule(model, obstacle), thread->program, obstacle->statement, NULL,
                           "%s %s", thread->name, obstacle->why);
    g_autofree char *place = litmus_describe_place(model->test, obstacle->statement, obstacle->place);
    if (obstacle->level == CACHE_GL2)
        return held_write_finding(model, obstacle, place);
    return obstacle->kind == OBSTACLE_STALE_READ ? stale_read_finding(model, obstacle, place)
                                                 : conflict_finding(model, obstacle, place);
}
