#include "sim/run/unwritten/state.h"

unsigned fields_vgpr_end(const struct register_field *fields, unsigned count)
{
    unsigned end = REG_VGPR;
    for (unsigned i = 0; i < count; i++)
        end = MAX(end, fields[i].reg + 1U);
    return end - REG_VGPR;
}

struct register_uses *uses_study(const struct unwritten_observer *self,
                                 const struct timed_instruction *decoded)
{
    struct register_uses *uses = g_new0(struct register_uses, 1);
    uses->fields = operation_fields(decoded->operation, self->spare.lanes == 64, &uses->field_count);
    uses->moved = operation_moved_registers(decoded->operation);
    uses->crosses_lanes = instruction_crosses_lanes(decoded->operation->instruction);
    for (const struct register_field *field = uses->fields; field < uses->fields + uses->field_count;
         field++) {
        /* Only the first bank of VGPRs is followed. */
        if (field->reg >= REG_VGPR + MAX_VGPRS)
            continue;
        bool is_vector = register_is_vector(field->reg);
        bool is_whole = field->written == UINT32_MAX && !(is_vector && uses->crosses_lanes);
        register_set_put(&uses->awkward, field->reg, field->read || !is_whole);
        register_set_put(&uses->written, field->reg, is_whole);
    }
    uses->vgpr_end = fields_vgpr_end(uses->fields, uses->field_count);
    register_set_put(&uses->awkward, REG_ANY,
                     register_set_has(&decoded->registers, REG_ANY) || uses->vgpr_end > self->vgprs);
    return uses;
}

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
