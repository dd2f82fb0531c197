/* Tells what a file holds from its content. */
#pragma once

#include "base/text.h"

/* Whether a file that was found in a folder is one to read. */
bool content_has_gpu_code(const char *path, GBytes *bytes);
