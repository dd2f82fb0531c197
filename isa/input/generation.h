/* Text that names no target is taken to be for the default one, but not if it is plainly another's. */
#pragma once

#include "isa/reading.h"

/* If the text names no target and is spelt as only other targets spell it, puts a problem that lists those in
 * the place of all after the first `problems_before`, and returns true. */
bool generation_refuse_other(const struct reading *reading, const struct assembly *assembly,
                             unsigned problems_before);
