/* Reads litmus files: GFX12 ones as they are, and C and OpenCL ones by lowering them to that dialect. */
#pragma once

#include "base/problem.h"
#include "sim/litmus/options.h"
#include "sim/litmus/test.h"

/* Whether the bytes of a file start as a litmus test does. */
bool litmus_recognise(GBytes *bytes);

/* NULL after a problem. */
struct litmus_test *litmus_read(const char *path, GBytes *bytes, const struct litmus_options *options,
                                struct problems *problems);
