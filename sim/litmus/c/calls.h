/* Reads calls of the atomic functions, fences and barriers of C11 and OpenCL, and of `assert`. */
#pragma once

#include "sim/litmus/c/tree.h"

struct argument_readers {
    const struct c_expression *(*value)(struct c_thread *thread);
    const struct c_expression *(*pointer)(struct c_thread *thread); /* Gives the thing that it points to. */
};

/* The rest of a call, after its name and opening bracket. */
const struct c_expression *call_read(struct c_thread *thread, struct span name,
                                     const struct argument_readers *read);
