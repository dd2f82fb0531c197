#include "sim/run/unwritten/state.h"

bool subject_reads_unwritten(struct trial_subject *subject, uint64_t lanes)
{
    for (const struct register_field *field = subject->fields; field < subject->fields + subject->field_count;
         field++) {
        if (!field->read || !registers_lack(subject->registers, field->reg))
            continue;
        const struct unwritten_row *row = registers_row(subject->registers, field->reg);
        uint32_t bits = field->is_lane_mask
                            ? (uint32_t)(lanes >> (subject->wave->lanes == 64 ? field->reg % 2 * 32 : 0))
                            : field->read;
        if (row_lacks(row, register_is_vector(field->reg) ? lanes : 1, bits)) {
            subject->origin = row_origin(row, field->reg, subject->statement);
            return true;
        }
    }
    return false;
}

void subject_define_results(const struct trial_subject *subject, uint64_t lanes)
{
    for (const struct register_field *field = subject->fields; field < subject->fields + subject->field_count;
         field++) {
        if (!field->written || !registers_lack(subject->registers, field->reg))
            continue;
        row_define(registers_row(subject->registers, field->reg), register_is_vector(field->reg) ? lanes : 1,
                   field->written);
        registers_settle(subject->registers, field->reg);
    }
}
