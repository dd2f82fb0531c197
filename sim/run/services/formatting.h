/* A kernel's printf. */
#pragma once

#include "base/text.h"

/* With no `sizes`, each argument takes 64 bits, or if it is a string, as many as hold its bytes and a NUL. */
struct printf_arguments {
    struct span bytes;
    const uint32_t *sizes;
    size_t size_count;
};

/* A NULL format is the first argument. The text ends where the arguments do. */
void printf_append(GString *out, const char *format, struct printf_arguments arguments);
