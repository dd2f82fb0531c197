/* Tells GPU code from everything else that a build folder holds. */
#pragma once

#include "base/text.h"

/* Also true for a damaged file that was meant to hold some, so that reading it says what is wrong. */
bool content_has_gpu_code(const char *path, GBytes *bytes);
