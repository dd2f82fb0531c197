/* NumPy's .npy files. */
#pragma once

#include "sim/launch_file/array.h"

#include <stdio.h>

bool npy_recognises(GBytes *file);
/* Returns a complaint, or NULL. */
const char *npy_read(GBytes *file, struct number_array *array);
/* NumPy has no bf16, so that is written as its bits. */
void npy_write_header(const struct number_array *array, FILE *stream);
