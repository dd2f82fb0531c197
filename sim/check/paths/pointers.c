#include "sim/check/paths/pointers.h"

#include "sim/check/paths/values.h"

static bool is_aperture(const struct value *leaf, enum special_source base, enum special_source limit)
{
    return leaf->kind == VALUE_SPECIAL && (leaf->number == base || leaf->number == limit);
}

static bool is_scratch_aperture(const struct value *value)
{
    return is_aperture(value, SOURCE_PRIVATE_BASE, SOURCE_PRIVATE_LIMIT);
}

/* Whether a leaf could bring in any pointer at all. The host cannot know where a workgroup's LDS or a wave's
 * scratch is, so an argument never points there. */
static bool may_be_any_pointer(const struct inspection *inspection, const struct value *leaf)
{
    if (leaf->kind == VALUE_INITIAL)
        return leaf->variation != SAME_IN_WORKGROUP;
    if (leaf->kind != VALUE_RESULT)
        return leaf->kind == VALUE_SPECIAL && leaf->number > SOURCE_PRIVATE_LIMIT;
    const struct opcode *opcode = instruction_at(inspection, leaf->statement)->opcode;
    return (opcode->unit != UNIT_SALU && opcode->unit != UNIT_VALU) || opcode->action >= ACTION_WAIT ||
           opcode->stem == STEM_GETREG;
}

/* With a size of 0 it could still be given LDS at launch, but then it would have to work out a pointer to it.
 */
static bool has_no_lds(const struct inspection *inspection)
{
    const struct function *function = inspection->function;
    if (!function->has_descriptor || function->descriptor.field[DESCRIPTOR_LDS_SIZE] ||
        function->descriptor.field[DESCRIPTOR_QUEUE_PTR] || (inspection->units >> UNIT_DS & 1) ||
        inspection->routines->len > 1 || inspection_has(inspection, ACTION_CALL) ||
        inspection_has(inspection, ACTION_INDIRECT_CALL))
        return false;
    for (uint32_t i = function->first; i < function->end; i++) {
        const struct instruction *instruction = instruction_at(inspection, i);
        for (unsigned k = 0; k < instruction->explicit_count; k++)
            if (instruction->opcode->stem == STEM_GETREG ||
                (instruction->operands[k].kind == OPERAND_SOURCE &&
                 instruction->operands[k].integer <= SOURCE_SHARED_LIMIT))
                return false;
    }
    return true;
}

struct pointer_origin {
    struct inspection *inspection;
    unsigned reach;
};

static bool add_origin(void *context, const struct value *leaf)
{
    struct pointer_origin *origin = context;
    origin->reach |= is_scratch_aperture(leaf) ? REACHES_SCRATCH : 0;
    return is_aperture(leaf, SOURCE_SHARED_BASE, SOURCE_SHARED_LIMIT) ||
           may_be_any_pointer(origin->inspection, leaf);
}

/* The high word of the address says which memory it is. With a scalar base, the vector is a mere offset. */
static unsigned flat_reach(struct inspection *inspection, uint32_t statement)
{
    const struct instruction *instruction = instruction_at(inspection, statement);
    const struct operand *address = &instruction->operands[instruction->explicit_count - 1];
    if (!address->count || register_is_vector(address->reg))
        address = &instruction->operands[instruction->has_result];
    if (address->count != 2)
        return REACHES_GLOBAL | REACHES_SCRATCH | REACHES_LDS;
    const struct value *high = value_of_operand(inspection, statement, address, 1);
    struct pointer_origin origin = {inspection, REACHES_GLOBAL};
    if (is_scratch_aperture(high))
        return REACHES_SCRATCH;
    if (!value_depends_on(inspection, high, add_origin, &origin))
        return origin.reach;
    if (inspection->lds_absence == LDS_NOT_ASKED)
        inspection->lds_absence = has_no_lds(inspection) ? LDS_ABSENT : LDS_POSSIBLE;
    return REACHES_GLOBAL | REACHES_SCRATCH | (inspection->lds_absence == LDS_ABSENT ? 0 : REACHES_LDS);
}

/* Where scratch is reached by buffer instructions, s[0:3] is its descriptor: in every function by LLVM's
 * convention, and in a kernel that asks for it, once the wave's offset has been added. */
static bool is_scratch_descriptor(struct inspection *inspection, uint32_t statement,
                                  const struct operand *descriptor)
{
    const struct target *target = inspection->program->target;
    const struct function *function = inspection->function;
    if (target->family >= FAMILY_GFX11 || (target->features & TARGET_GFX942) ||
        (function->has_descriptor && !function->descriptor.field[DESCRIPTOR_PRIVATE_SEGMENT_BUFFER]))
        return false;
    const struct value *last = value_of_operand(inspection, statement, descriptor, 3);
    if (last->kind != VALUE_INITIAL || last->number != 3)
        return false;
    /* A piece of code with no descriptor may have anything there, so it must also go by the stack's
     * registers. */
    const struct operand *offset = descriptor + 1;
    return function->has_descriptor || !function->is_kernel ||
           (offset->count && (offset->reg == REG_STACK_POINTER || offset->reg == REG_FRAME_POINTER));
}

unsigned memory_reached(struct inspection *inspection, uint32_t statement)
{
    const struct instruction *instruction = instruction_at(inspection, statement);
    switch (instruction->opcode->unit) {
    case UNIT_DS:
    case UNIT_LDS_DIRECT:
        return REACHES_LDS;
    case UNIT_SCRATCH:
        return REACHES_SCRATCH;
    case UNIT_FLAT:
        return flat_reach(inspection, statement) & (inspection->rules.flat_is_global ? ~REACHES_LDS : ~0);
    case UNIT_BUFFER:
        for (const struct operand *operand = instruction->operands;
             operand + 1 < instruction->operands + instruction->explicit_count; operand++)
            if (operand->count == 4 && !register_is_vector(operand->reg) &&
                is_scratch_descriptor(inspection, statement, operand))
                return REACHES_SCRATCH;
        return REACHES_GLOBAL;
    default:
        return REACHES_GLOBAL;
    }
}
