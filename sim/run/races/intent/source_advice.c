#include "sim/run/races/intent/source_advice.h"

#include "traces/user_source.h"

#include <inttypes.h>

static const struct source_language {
    const char *suffixes[10];
    const char *workgroup, *barrier, *workgroup_fence, *device_fence;
} languages[] = {
    {{".hip", ".cu", ".cuh", ".cpp", ".cc", ".cxx", ".hpp"},
     "block",
     "__syncthreads()",
     "__threadfence_block()",
     "__threadfence()"},
    {{".cl"}, "work-group", "barrier()", "mem_fence()", "atomic_work_item_fence(..., memory_scope_device)"},
};

char *conflict_location(const struct race_evidence *evidence, const struct access_conflict *conflict)
{
    const struct program *program = evidence->code->program;
    for (unsigned i = 0; conflict->space == SPACE_GLOBAL && i < program->variables->len; i++) {
        const struct variable *variable = &g_array_index(program->variables, struct variable, i);
        uint64_t offset = conflict->address - program->load_address - variable->address;
        if (offset < variable->size)
            return g_strdup_printf("byte %" PRIu64 " of the variable `%s`", offset, variable->name);
    }
    return space_describe(evidence->launch->launch.memory, conflict->space, conflict->address);
}

/* A header may be of either, so its callers are asked too. */
static const struct source_language *language_of(const struct program *program, const struct origin *origin)
{
    for (; origin; origin = origin->inlined_at
                                ? &g_array_index(program->origins, struct origin, origin->inlined_at - 1)
                                : NULL)
        for (size_t i = 0; i < G_N_ELEMENTS(languages); i++)
            for (const char *const *suffix = languages[i].suffixes; *suffix; suffix++)
                if (g_str_has_suffix(origin->file, *suffix))
                    return &languages[i];
    return NULL;
}

void advise_in_source(const struct race_evidence *evidence, const struct access_conflict *conflict,
                      enum race_verdict verdict, struct finding *finding)
{
    const struct program *program = evidence->code->program;
    uint32_t here = finding->place.statement, waves = evidence->launch->waves_per_workgroup;
    const struct origin *earlier = user_origin(program, conflict->earlier.site.statement);
    const struct origin *later = user_origin(program, conflict->later.site.statement);
    const struct source_language *language = language_of(program, user_origin(program, here));
    if (!language || !earlier || !later || conflict->earlier.wave == conflict->later.wave)
        return;
    bool is_local = conflict->earlier.wave / waves == conflict->later.wave / waves;
    const char *fence = is_local ? language->workgroup_fence : language->device_fence;
    if (verdict == VERDICT_NARROW || verdict == VERDICT_NARROW_STORE)
        finding_add_note(finding, program, here, "in the source, make this access atomic at the %s's scope",
                         is_local ? language->workgroup : "device");
    else if (verdict == VERDICT_UNWAITED)
        finding_add_note(finding, program, here,
                         "in the source, a release such as `%s` is missing before this", fence);
    else if (verdict == VERDICT_STALE && conflict->acquire != NO_STATEMENT)
        finding_add_note(finding, program, conflict->acquire,
                         "in the source, an acquire such as `%s` is missing after this", fence);
    else if (verdict != VERDICT_STALE && is_local)
        finding_add_note(finding, program, here,
                         "in the source, a `%s` is missing between line %u and line %u", language->barrier,
                         earlier->line, later->line);
    else if (verdict != VERDICT_STALE)
        finding_add_note(finding, program, here,
                         "`%s` does not order two %ss: use atomics, or a launch for each step",
                         language->barrier, language->workgroup);
}
