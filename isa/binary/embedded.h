/* Device code in a program's memory, where nothing says how long it is: a code object, or one offload bundle.
 */
#pragma once

#include "isa/reading.h"

/* The image is trusted to describe itself. Empty if it is of no known kind. */
struct span embedded_extent(const void *image);

/* Whether it has a code object that runs on the processor. It reads only headers. */
bool embedded_runs_on(struct span image, const struct target *processor);

/* A copy of that code object, with one for the processor itself preferred to a generic one. NULL if there
 * is none, or after adding a problem. */
GBytes *embedded_code_object(struct span image, const struct target *processor, const char *path,
                             struct problems *problems);
