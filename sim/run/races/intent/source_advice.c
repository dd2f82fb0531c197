#include "sim/run/races/intent/source_advice.h"

#include "sim/findings/source_language.h"
#include "sim/run/observers/locations.h"
#include "traces/lds_names.h"
#include "traces/user_source.h"

char *conflict_location(const struct race_evidence *evidence, const struct access_conflict *conflict)
{
    const struct program *program = evidence->code->program;
    uint32_t later = conflict->later.site.statement;
    g_autofree char *name = conflict->space == SPACE_LDS ? lds_variable_at(program, later) : NULL;
    return location_describe(program, name ? later : conflict->earlier.site.statement,
                             evidence->launch->launch.memory, conflict->space, conflict->address);
}

/* Which wave came first is luck, so the code says where the barrier belongs: on the way that has none. */
static char *advise_on_barrier(const struct program *program, const struct access_conflict *conflict,
                               const char *barrier)
{
    uint32_t first = conflict->earlier.site.statement, second = conflict->later.site.statement;
    struct origin one = user_origin(program, first), other = user_origin(program, second);
    if (!g_str_equal(one.file, other.file))
        return g_strdup_printf("a `%s` is missing between the two", barrier);
    uint32_t first_line = one.line, second_line = other.line;
    uint32_t upper = MIN(first_line, second_line), lower = MAX(first_line, second_line);
    bool is_in_order = first_line == second_line ? first < second : first_line < second_line;
    bool goes_down =
        follows_without_barrier(program, is_in_order ? first : second, is_in_order ? second : first);
    bool goes_round =
        follows_without_barrier(program, is_in_order ? second : first, is_in_order ? first : second);
    if (upper == lower && conflict->earlier.site.kind == ACCESS_STORE &&
        conflict->later.site.kind == ACCESS_STORE)
        return g_strdup("let one work-item write it, or use an atomic");
    if (upper == lower)
        return g_strdup_printf(
            "line %u both reads and writes it: use an atomic, or split the line with a `%s`", upper, barrier);
    if (goes_round && !goes_down)
        return g_strdup_printf("a `%s` is missing after line %u, before the code comes back to line %u",
                               barrier, lower, upper);
    return g_strdup_printf("a `%s` is missing between line %u and line %u%s", barrier, upper, lower,
                           goes_round ? ", or before the code comes back, or both" : "");
}

/* NULL if there is none to give. It may move `place`. */
static char *advice_for(const struct race_evidence *evidence, const struct access_conflict *conflict,
                        enum race_verdict verdict, const struct source_language *language, uint32_t *place)
{
    const struct program *program = evidence->code->program;
    bool is_local = conflict_is_local(evidence, conflict);
    const struct source_scope *scope = language_scope(language, is_local);
    enum milestone done = conflict->earlier.site.milestone;
    if (verdict == VERDICT_UNWAITED && milestone_is_of_copies(done))
        return g_strdup_printf(
            "no fence waits for a copy: a `__builtin_amdgcn_s_wait_%scnt()` is missing before this",
            done == DONE_TENSORS ? "tensor" : "async");
    if (conflict->earlier.wave == conflict->later.wave)
        return NULL;
    switch (verdict) {
    case VERDICT_NARROW:
    case VERDICT_NARROW_STORE:
        return g_strdup_printf("make this access atomic at the %s's scope", scope->name);
    case VERDICT_UNWAITED:
        return missing_fence_advice(scope, "release", "before");
    case VERDICT_STALE:
        *place = conflict->acquire;
        return *place == NO_STATEMENT ? NULL : missing_fence_advice(scope, "acquire", "after");
    default:
        return is_local
                   ? advise_on_barrier(program, conflict, language->barrier)
                   : g_strdup_printf("`%s` does not order two %ss: use atomics, or a launch for each step",
                                     language->barrier, language->workgroup.name);
    }
}

void advise_in_source(const struct race_evidence *evidence, const struct access_conflict *conflict,
                      enum race_verdict verdict, struct finding *finding)
{
    const struct program *program = evidence->code->program;
    uint32_t place = finding->place.statement;
    const struct source_language *language = language_of(program, evidence->launch->launch.kernel, place);
    if (!language || !user_origin(program, conflict->earlier.site.statement).line ||
        !user_origin(program, conflict->later.site.statement).line)
        return;
    g_autofree char *advice = advice_for(evidence, conflict, verdict, language, &place);
    if (advice)
        finding_advise_in_source(finding, program, place, "%s", advice);
}
