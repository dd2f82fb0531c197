#include "sim/exec/fields.h"

#include "isa/register_uses.h"
#include "sim/exec/access_plan.h"
#include "sim/exec/alu/alu.h"

bool instruction_crosses_lanes(const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    return instruction_dpp_pattern(instruction) || opcode->action == ACTION_MATRIX ||
           (opcode->stem >= STEM_READLANE && opcode->stem <= STEM_SWIZZLE && opcode->stem != STEM_MBCNT_LO &&
            opcode->stem != STEM_MBCNT_HI);
}

/* The bits of the register that the place stands for; 0 if it is another's. */
static uint32_t bits_in(const struct operand_place *place, unsigned reg, bool wave64)
{
    bool is_register =
        place->kind == PLACE_SCALAR || place->kind == PLACE_VECTOR || place->kind == PLACE_MASK;
    unsigned count = place->kind == PLACE_MASK ? 1U + wave64 : type_words(place->type);
    if (!is_register || reg - place->reg >= count)
        return 0;
    return (uint32_t)(low_bits(type_bits(place->type)) << place->shift);
}

static void narrow_to_passes(const struct alu_plan *plan, bool wave64, struct register_field *field)
{
    uint32_t read = 0, mask = 0, written = 0;
    for (const struct alu_pass *pass = plan->passes; pass < plan->passes + plan->pass_count; pass++) {
        for (unsigned i = 0; i < pass->source_count; i++)
            *(pass->sources[i].kind == PLACE_MASK ? &mask : &read) |=
                bits_in(&pass->sources[i], field->reg, wave64);
        for (unsigned i = 0; i < 2 * pass->factor_count; i++)
            read |= bits_in(&pass->factors[i / 2][i % 2], field->reg, wave64);
        written |= bits_in(&pass->result, field->reg, wave64);
    }
    field->is_lane_mask = mask && !read;
    if (register_is_vector(field->reg)) {
        field->read = read;
        field->written = written;
    }
}

/* An operand that is both read and written by a d16 load only keeps its other half. */
static void narrow_to_access(const struct access_plan *plan, struct register_field *field)
{
    uint32_t read = bits_in(&plan->lane_offset, field->reg, false) | bits_in(&plan->index, field->reg, false);
    for (unsigned i = 0; i < plan->data_words; i++)
        if (plan->data[i].reg == field->reg)
            read |= (uint32_t)(low_bits(8 * plan->size) << plan->data[i].shift);
    field->read = read;
    if (field->reg == plan->result.reg)
        field->written = bits_in(&plan->result, field->reg, false);
}

static struct register_field *field_of(GArray *fields, unsigned reg)
{
    for (unsigned i = 0; i < fields->len; i++)
        if (g_array_index(fields, struct register_field, i).reg == reg)
            return &g_array_index(fields, struct register_field, i);
    g_array_append_val(fields, (struct register_field){reg});
    return &g_array_index(fields, struct register_field, fields->len - 1);
}

struct register_field *operation_fields(const struct operation *operation, bool wave64, unsigned *count)
{
    const struct decoded_operation *decoded = decoded_of(operation);
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(struct register_field));
    FOR_EACH_USE(use, operation->instruction, wave64, OPERAND_READ | OPERAND_WRITTEN) {
        for (unsigned reg = use.first; reg < use.first + use.count; reg++) {
            struct register_field *field = field_of(fields, reg);
            field->read |= use.operand->flags & OPERAND_READ ? UINT32_MAX : 0;
            field->written |=
                use.operand->flags & OPERAND_WRITTEN && !register_is_trap_temporary(reg) ? UINT32_MAX : 0;
        }
    }
    for (unsigned i = 0; i < fields->len; i++) {
        struct register_field *field = &g_array_index(fields, struct register_field, i);
        if (decoded->has_passes && !decoded->dpp)
            narrow_to_passes(decoded->plan, wave64, field);
        else if (operation->accesses_memory && register_is_vector(field->reg))
            narrow_to_access(decoded->plan, field);
    }
    *count = fields->len;
    return g_array_steal(fields, NULL);
}

struct moved_registers operation_moved_registers(const struct operation *operation)
{
    const struct access_form *form = &operation->access;
    const struct access_plan *plan = decoded_of(operation)->plan;
    if (!operation->accesses_memory || form->scalar || form->kind == ACCESS_ATOMIC ||
        plan->special != SPECIAL_NONE || plan->part_count != 1)
        return (struct moved_registers){0};
    struct moved_registers moved = {form->returns ? plan->result.reg : plan->data[0].reg, plan->size / 4};
    for (unsigned reg = moved.first; !form->returns && reg < moved.first + moved.count; reg++)
        if (bits_in(&plan->lane_offset, reg, false) || bits_in(&plan->index, reg, false))
            return (struct moved_registers){0};
    return moved;
}

unsigned operation_indexed_fields(const struct operation *operation, const struct wave *wave,
                                  struct register_field fields[MAX_INDEXED_FIELDS])
{
    struct alu_pass move = moves_resolve(decoded_of(operation)->plan, wave);
    uint32_t swapped = operation->instruction->opcode->stem == STEM_SWAP ? UINT32_MAX : 0;
    unsigned count = 0;
    fields[count++] = (struct register_field){REG_M0, .read = UINT32_MAX};
    for (unsigned word = 0; word < type_words(move.type); word++) {
        if (move.sources[0].kind >= PLACE_SCALAR)
            fields[count++] =
                (struct register_field){move.sources[0].reg + word, .read = UINT32_MAX, swapped};
        if (move.result.kind >= PLACE_SCALAR)
            fields[count++] = (struct register_field){move.result.reg + word, .read = swapped, UINT32_MAX};
    }
    return count;
}
