/* Compiles C and OpenCL litmus tests to GFX12 ones, with the code sequences of sim/lower. */
#pragma once

#include "sim/litmus/frame/frame.h"

struct lowered_test {
    GString *text;        /* The GFX12 test. It is of no use if the scanner has failed. */
    uint64_t unprotected; /* The locations that have accesses which would race if nothing ordered them. */
};

/* Reads the rest of a file whose initial state has been read. If it is `for_language`, the code has no
 * sequences, and the frame's threads get their marks. */
struct lowered_test lower_c_test(struct test_frame *frame, bool for_language);
