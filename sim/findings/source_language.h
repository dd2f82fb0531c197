/* Advice in the words of the language that a kernel was compiled from. */
#pragma once

#include "traces/finding.h"

struct source_language {
    const char *suffixes[10];
    const char *workgroup, *barrier, *workgroup_fence, *device_fence;
};

/* HIP or OpenCL, if line tables say so of the statement or of its kernel. Otherwise NULL. */
const struct source_language *language_of(const struct program *program, const struct function *kernel,
                                          uint32_t statement);

/* A note at the statement's line of source, without its instruction, if that line is the user's own. */
G_GNUC_PRINTF(4, 5)
void finding_advise_in_source(struct finding *finding, const struct program *program, uint32_t statement,
                              const char *format, ...);
