#include "sim/run/machine/register_watch.h"

unsigned fields_vgpr_end(const struct register_field *fields, unsigned count)
{
    unsigned end = REG_VGPR;
    for (unsigned i = 0; i < count; i++)
        end = MAX(end, fields[i].reg + 1U);
    return end - REG_VGPR;
}

const struct register_bits *register_bits_new(const struct operation *operation,
                                              const struct register_set *named, bool wave64,
                                              struct arena *arena)
{
    struct register_bits *bits = ARENA_NEW(arena, struct register_bits, 1);
    struct register_summary *summary = &bits->summary;
    g_autofree struct register_field *fields = operation_fields(operation, wave64, &bits->field_count);
    bits->fields = arena_copy(arena, fields, bits->field_count * sizeof *fields);
    bits->moved = operation_moved_registers(operation);
    bits->crosses_lanes = instruction_crosses_lanes(operation->instruction);
    for (unsigned i = 0; i < bits->field_count; i++) {
        unsigned reg = fields[i].reg;
        /* Only the first bank of VGPRs is watched. */
        if (reg >= REG_VGPR + MAX_VGPRS)
            continue;
        bool is_whole = fields[i].written == UINT32_MAX && !(register_is_vector(reg) && bits->crosses_lanes);
        register_set_put(&summary->awkward, reg, fields[i].read || !is_whole);
        register_set_put(&summary->overwritten, reg, is_whole);
    }
    register_set_put(&summary->awkward, REG_ANY, register_set_has(named, REG_ANY));
    summary->vgpr_end = fields_vgpr_end(fields, bits->field_count);
    return bits;
}

void register_summary_append(struct register_summary *summary, const struct register_summary *next)
{
    struct register_set awkward = next->awkward;
    register_set_subtract(&awkward, &summary->overwritten);
    register_set_add(&summary->awkward, &awkward);
    register_set_add(&summary->overwritten, &next->overwritten);
    summary->vgpr_end = MAX(summary->vgpr_end, next->vgpr_end);
}
