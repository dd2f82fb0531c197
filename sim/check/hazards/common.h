/* What the passes for single hazards share. */
#pragma once

#include "sim/check/inspection.h"

/* The units that read their operands some time after they issue. Such a read is over once the counters that
 * the instruction joined have been waited down to zero. */
enum {
    LATE_READING_UNITS = 1 << UNIT_DS | ((2 << UNIT_FLAT) - (1 << UNIT_BUFFER)),
    LATE_READ_COUNTERS = COUNTER_BVH + 1,
};

/* Outside expert scheduling mode, a memory instruction waits until the VALU has written every result. */
static inline bool waits_for_every_valu(struct inspection *inspection, const struct instruction *instruction)
{
    return (instruction->opcode->unit >= UNIT_DS && instruction->opcode->unit != UNIT_LDS_DIRECT) ||
           effects_for(inspection, instruction)->wait.count[COUNTER_VA_VDST] == 0;
}

/* The first operand that has the register and one of the flags, or NULL. */
const struct operand *operand_with(const struct instruction *instruction, unsigned reg, unsigned flags);

/* Notes the nearest instruction before the finding's, in one of the units, that so uses the register. */
void note_earlier_use(const struct inspection *inspection, struct finding *finding, uint32_t units,
                      unsigned reg, unsigned flags, const char *message);

/* The end of the message of a rule that speaks once a kernel; empty for one place. The caller frees it. */
char *other_places(unsigned count);

/* A read that lacks a wait. */
struct unguarded_read {
    uint32_t statement;
    uint16_t reg;
    struct wait wait;
};

/* For a rule that speaks once a kernel: records each read's repair, and returns the first read. `places` gets
 * the number of statements, of which a loop may have given some twice. */
const struct unguarded_read *unguarded_reads_settle(struct inspection *inspection, const struct rule *rule,
                                                    const GArray *reads, unsigned *places);

/* gfx125x's VGPR banks after a statement that may set them, or -1 if they are not known. */
int banks_set_by(struct inspection *inspection, uint32_t statement, unsigned before);
