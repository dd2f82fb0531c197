/* Pointing a hazard's finding at its operand and its cause. */
#pragma once

#include "sim/check/inspection.h"

/* The units that read their operands some time after they issue. Such a read is over once the counters that
 * the instruction joined have been waited down to zero. */
enum {
    LATE_READING_UNITS = 1 << UNIT_DS | ((2 << UNIT_FLAT) - (1 << UNIT_BUFFER)),
    LATE_READ_COUNTERS = COUNTER_BVH + 1,
};

/* The first operand that has the register and one of the flags, or NULL. */
const struct operand *operand_with(const struct instruction *instruction, unsigned reg, unsigned flags);

/* Notes the nearest instruction before the finding's, in one of the units, that so uses the register. */
void note_earlier_use(const struct inspection *inspection, struct finding *finding, uint32_t units,
                      unsigned reg, unsigned flags, const char *message);
