#include "sim/check/values/launch.h"

#include "isa/wave_identity.h"

static const struct value *leaf(struct value_store *store, enum value_kind kind, uint32_t number,
                                struct numbers numbers, enum variation variation)
{
    return value_leaf(store, (struct value){kind, number, .numbers = numbers, .variation = variation});
}

static const struct value *work_item(struct value_store *store, const struct launch_state *launch,
                                     unsigned axis)
{
    return leaf(store, VALUE_WORK_ITEM, axis, numbers_between(0, launch->workgroup_size - 1), VARIES_BY_LANE);
}

/* NULL for a register that holds none. */
static const struct value *work_item_register(struct value_store *store, const struct launch_state *launch,
                                              unsigned index)
{
    unsigned last_axis = MIN(launch->function->descriptor.field[DESCRIPTOR_WORKITEM_ID], 2);
    if (launch->target->family < FAMILY_GFX11 && !(launch->target->features & TARGET_GFX90A))
        return index <= last_axis ? work_item(store, launch, index) : NULL;
    const struct value *packed = index == 0 ? work_item(store, launch, 0) : NULL;
    for (unsigned axis = 1; axis <= last_axis && packed; axis++)
        packed = value_binary(
            store, VALUE_ADD, packed,
            value_with(store, VALUE_SHIFT_LEFT, work_item(store, launch, axis), WORK_ITEM_BITS * axis));
    return packed;
}

static const struct value *wave_register(struct value_store *store, const struct launch_state *launch)
{
    unsigned last = (launch->workgroup_size - 1) / (launch->function->wave64 ? 64 : 32);
    const struct value *wave = leaf(store, VALUE_WAVE, 0, numbers_between(0, last), SAME_IN_WAVE);
    struct numbers other_bits = numbers_with_bits(((1U << TTMP_WAVE_BITS) - 1) << TTMP_WAVE_SHIFT, 0);
    return value_binary(store, VALUE_OR, leaf(store, VALUE_INITIAL, TTMP_WAVE, other_bits, SAME_IN_WORKGROUP),
                        value_with(store, VALUE_SHIFT_LEFT, wave, TTMP_WAVE_SHIFT));
}

/* NULL for a register that is not known to hold anything. A snippet has its arguments' address in s[0:1]. */
static const struct value *kernel_scalar(struct value_store *store, const struct launch_state *launch,
                                         unsigned reg)
{
    const struct descriptor *descriptor = &launch->function->descriptor;
    const uint32_t *field = descriptor->field;
    unsigned arguments = 4 * field[DESCRIPTOR_PRIVATE_SEGMENT_BUFFER] +
                         2 * (field[DESCRIPTOR_DISPATCH_PTR] + field[DESCRIPTOR_QUEUE_PTR]);
    unsigned shared = descriptor_user_sgprs(descriptor),
             preloaded = reg - descriptor_pointer_sgprs(descriptor);
    bool has_ttmps = target_is_gfx12(launch->target);
    for (unsigned axis = 0; axis < 3 && launch->function->has_descriptor && !has_ttmps; axis++)
        shared += field[DESCRIPTOR_WORKGROUP_ID_X + axis];
    if (reg - arguments < 2 && (field[DESCRIPTOR_KERNARG_SEGMENT_PTR] || !launch->function->has_descriptor))
        return leaf(store, VALUE_ARGUMENTS, reg - arguments, ALL_NUMBERS, SAME_IN_WORKGROUP);
    if (preloaded < field[DESCRIPTOR_PRELOAD_LENGTH] && reg < REG_VCC)
        return leaf(store, VALUE_ARGUMENT, 4 * (field[DESCRIPTOR_PRELOAD_OFFSET] + preloaded), ALL_NUMBERS,
                    SAME_IN_WORKGROUP);
    if (reg - REG_EXEC < 2)
        return leaf(store, VALUE_LAUNCH_MASK, reg - REG_EXEC, numbers_with_bits(0, reg == REG_EXEC),
                    SAME_IN_WAVE);
    if (reg == TTMP_WAVE && has_ttmps)
        return wave_register(store, launch);
    if (reg < shared ||
        (has_ttmps && (reg == TTMP_WORKGROUP_X || reg == TTMP_WORKGROUP_YZ || reg == TTMP_CLUSTER)))
        return leaf(store, VALUE_INITIAL, reg, ALL_NUMBERS, SAME_IN_WORKGROUP);
    return NULL;
}

const struct value *launch_value(struct value_store *store, const struct launch_state *launch, unsigned reg)
{
    const struct value *value = NULL;
    if (launch && launch->function->is_kernel)
        value = register_is_vector(reg) ? work_item_register(store, launch, reg - REG_VGPR)
                                        : kernel_scalar(store, launch, reg);
    return value ? value : register_leaf(store, VALUE_INITIAL, reg, 0, 0);
}

bool is_launch_data_pointer(const struct function *function, const struct value *leaf)
{
    const uint32_t *field = function->descriptor.field;
    bool is_packet = leaf->kind == VALUE_INITIAL && field[DESCRIPTOR_DISPATCH_PTR] &&
                     leaf->number == 4 * field[DESCRIPTOR_PRIVATE_SEGMENT_BUFFER] + 1;
    return function->has_descriptor && (is_packet || (leaf->kind == VALUE_ARGUMENTS && leaf->number == 1));
}

const struct value *register_leaf(struct value_store *store, enum value_kind kind, unsigned reg,
                                  uint32_t statement, uint32_t site)
{
    return value_leaf(store,
                      (struct value){kind, reg, statement, site,
                                     .numbers = reg == REG_SCC ? numbers_between(0, 1) : ALL_NUMBERS,
                                     .variation = register_is_vector(reg) ? VARIES_BY_LANE : SAME_IN_WAVE});
}
