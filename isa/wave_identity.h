/* Where the hardware tells a wave which it is (RDNA4 ISA guide, section 3.5). */
#pragma once

#include "isa/registers.h"

enum {
    TTMP_CLUSTER = REG_TTMP + 6,
    TTMP_WORKGROUP_YZ = REG_TTMP + 7,
    TTMP_WAVE = REG_TTMP + 8,
    TTMP_WORKGROUP_X = REG_TTMP + 9,
};

enum { TTMP_WAVE_SHIFT = 25, TTMP_WAVE_BITS = 5, TTMP_HAS_YZ_SHIFT = 30, WORKGROUP_Z_SHIFT = 16 };

/* Of each dimension, where v0 holds all three. */
enum { WORK_ITEM_BITS = 10 };
