/* Edits to a kernel, which may have no text to read again. They are made to a copy of its statements. */
#pragma once

#include "sim/litmus/edit/change.h"

/* It shares all that the edits leave alone with the original. */
struct edited_kernel {
    struct program program;
    struct prepared_launch launch;
    bool *is_inserted; /* By statement. */
};

struct edited_kernel *edited_kernel_new(const struct prepared_launch *original, const GArray *edits);
void edited_kernel_free(struct edited_kernel *kernel);
