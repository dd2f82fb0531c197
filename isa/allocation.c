#include "isa/allocation.h"

#include "base/rounding.h"

enum { GFX9_SGPR_GRANULE = 16, SHARED_VGPR_GRANULE = 8, EVERY_REGISTER = 1024 };

/* From gfx10.3 on the hardware's blocks are twice the descriptor's, and on some chips three times. */
static struct register_limit vector_limit(const struct target *target, const struct function *kernel)
{
    const uint32_t *field = kernel->descriptor.field;
    unsigned granule = descriptor_vgpr_granule(target, !kernel->wave64);
    unsigned asked = round_up(MIN(field[DESCRIPTOR_VGPRS], EVERY_REGISTER), granule), granted = asked;
    if (target->family >= FAMILY_GFX10_3 && target->family <= FAMILY_GFX120X)
        granted = MAX(round_up(asked, 2 * granule),
                      target->family >= FAMILY_GFX11 ? round_up(asked, 3 * granule) : 0);
    unsigned shared = SHARED_VGPR_GRANULE * field[DESCRIPTOR_SHARED_VGPRS];
    return (struct register_limit){shared ? granted + shared : asked, granted + shared};
}

/* GFX12 has the workgroup's numbers in TTMPs. A formula for the size of scratch may hide that it is enabled.
 */
static unsigned system_sgprs(const struct target *target, const uint32_t *field)
{
    unsigned numbers = field[DESCRIPTOR_WORKGROUP_ID_X] + field[DESCRIPTOR_WORKGROUP_ID_Y] +
                       field[DESCRIPTOR_WORKGROUP_ID_Z];
    bool has_scratch =
        field[DESCRIPTOR_SCRATCH_OFFSET] || field[DESCRIPTOR_SCRATCH_SIZE] || field[DESCRIPTOR_DYNAMIC_STACK];
    return (target_is_gfx12(target) ? 0 : numbers) + field[DESCRIPTOR_WORKGROUP_INFO] + has_scratch;
}

/* A count of 0 is one that the text gives by a formula, which is not worked out. */
struct register_allocation allocation_of(const struct target *target, const struct function *kernel)
{
    static const struct register_limit unlimited = {EVERY_REGISTER, EVERY_REGISTER};
    const uint32_t *field = kernel->descriptor.field;
    struct register_allocation allocation = {unlimited, unlimited, unlimited};
    if (field[DESCRIPTOR_VGPRS])
        allocation.vgprs = allocation.agprs = vector_limit(target, kernel);
    /* From gfx90a on, the AGPRs follow the VGPRs in one file. */
    unsigned offset = field[DESCRIPTOR_ACCUM_OFFSET];
    if (field[DESCRIPTOR_VGPRS] && offset && offset <= allocation.vgprs.asked) {
        allocation.agprs.asked = allocation.agprs.granted = allocation.vgprs.asked - offset;
        allocation.vgprs.asked = offset;
    }
    if (target->family == FAMILY_GFX9 && field[DESCRIPTOR_SGPRS])
        allocation.sgprs.asked = allocation.sgprs.granted =
            round_up(MIN(field[DESCRIPTOR_SGPRS], EVERY_REGISTER) + GFX9_EXTRA_SGPRS, GFX9_SGPR_GRANULE);

    allocation.set_sgprs = descriptor_user_sgprs(&kernel->descriptor) + system_sgprs(target, field);
    bool packs_ids = target->family >= FAMILY_GFX11 || (target->features & TARGET_GFX90A);
    allocation.set_vgprs = packs_ids ? 1 : 1 + MIN(field[DESCRIPTOR_WORKITEM_ID], 2);
    return allocation;
}
