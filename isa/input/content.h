/* Tells GPU code from everything else that a build folder holds. */
#pragma once

#include "base/text.h"

/* Also true for a damaged file that was meant to hold some, so that reading it says what is wrong. */
bool content_has_gpu_code(const char *path, GBytes *bytes);

/* Why bytes that stand in for GPU code cannot be read, such as a pointer to a file; else NULL. */
const char *content_stand_in(const char *path, struct span bytes);

/* These go by the extension. */
bool name_suggests_assembly(const char *path);
bool name_may_hold_gpu_code(const char *path);
