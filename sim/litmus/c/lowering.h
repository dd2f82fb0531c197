/* Compiles C and OpenCL litmus tests to GFX12 ones, with the code sequences of sim/lower. */
#pragma once

#include "sim/litmus/frame/frame.h"

/* Reads the rest of a file whose initial state has been read, and returns the text of the GFX12 test. It is
 * of no use if the scanner has failed. */
GString *lower_c_test(struct test_frame *frame);
