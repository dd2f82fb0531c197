/* Advice in the words of the language that a kernel was compiled from. */
#pragma once

#include "traces/finding.h"

struct source_language {
    const char *suffixes[10];
    const char *barrier;
    struct source_scope {
        const char *name, *fence;
    } workgroup, device;
};

static inline const struct source_scope *language_scope(const struct source_language *language, bool is_local)
{
    return is_local ? &language->workgroup : &language->device;
}

/* `kind` is such as "release", and `where` is "before" or "after". The caller frees the result. */
char *missing_fence_advice(const struct source_scope *scope, const char *kind, const char *where);

/* HIP or OpenCL, if line tables say so of the statement or of its kernel. Otherwise NULL. */
const struct source_language *language_of(const struct program *program, const struct function *kernel,
                                          uint32_t statement);

/* A note at the statement's line of source, without its instruction, if that line is the user's own. */
G_GNUC_PRINTF(4, 5)
void finding_advise_in_source(struct finding *finding, const struct program *program, uint32_t statement,
                              const char *format, ...);
