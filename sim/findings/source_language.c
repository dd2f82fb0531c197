#include "sim/findings/source_language.h"

#include "traces/user_source.h"

static const struct source_language languages[] = {
    {{".hip", ".cu", ".cuh", ".cpp", ".cc", ".cxx", ".hpp"},
     "__syncthreads()",
     {"block", "__threadfence_block()"},
     {"device", "__threadfence()"}},
    {{".cl"},
     "barrier()",
     {"work-group", "mem_fence()"},
     {"device", "atomic_work_item_fence(..., memory_scope_device)"}},
};

/* A header may be of either, so its callers are asked too. */
static const struct source_language *language_at(const struct program *program, uint32_t statement)
{
    struct origin own = user_origin(program, statement);
    for (const struct origin *origin = own.line ? &own : NULL; origin;
         origin = program_caller_of(program, origin))
        for (size_t i = 0; i < G_N_ELEMENTS(languages); i++)
            if (span_ends_with_any(span_of(origin->file), languages[i].suffixes))
                return &languages[i];
    return NULL;
}

const struct source_language *language_of(const struct program *program, const struct function *kernel,
                                          uint32_t statement)
{
    const struct source_language *language = language_at(program, statement);
    return language ? language : language_at(program, kernel->entry);
}

char *missing_fence_advice(const struct source_scope *scope, const char *kind, const char *where)
{
    return g_strdup_printf("a %s-wide %s such as `%s` is missing %s this", scope->name, kind, scope->fence,
                           where);
}

void finding_advise_in_source(struct finding *finding, const struct program *program, uint32_t statement,
                              const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *advice = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    struct origin origin = user_origin(program, statement);
    g_autofree char *path = origin.line ? source_locate(origin.file, program->path) : NULL;
    if (path && !source_is_installed(path))
        finding_add_note_in_source(finding, (struct source_place){path, origin.line, origin.column}, "%s",
                                   advice);
    else
        finding_add_note(finding, program, statement, "%s", advice);
}
