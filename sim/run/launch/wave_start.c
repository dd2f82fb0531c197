/* The registers with which the hardware starts a wave. */
#include "sim/run/launch/launch.h"

/* Of ttmp6, and of IB_STS2 (CDNA5 guide, section 2.3.1). */
enum { CLUSTER_FIELD_BITS = 4, STATUS_CLUSTER_SHIFT = 6, STATUS_MEMBER_SHIFT = 21 };

/* The only system SGPR that GFX12 has, with the number of the workgroup's waves. */
static unsigned info_register(const struct function *kernel)
{
    return MIN(descriptor_user_sgprs(&kernel->descriptor), REG_VCC - 1);
}

/* A snippet with no descriptor gets the address of its arguments in s[0:1]. */
static void set_user_registers(const struct function *kernel, unsigned waves, uint32_t *scalar)
{
    const uint32_t *field = kernel->descriptor.field;
    const struct {
        bool is_wanted;
        unsigned count;
        uint64_t value;
    } user[] = {
        {field[DESCRIPTOR_PRIVATE_SEGMENT_BUFFER], 4, 0},
        {field[DESCRIPTOR_DISPATCH_PTR], 2, PACKET_ADDRESS},
        {field[DESCRIPTOR_QUEUE_PTR], 2, QUEUE_ADDRESS},
        {field[DESCRIPTOR_KERNARG_SEGMENT_PTR] || !kernel->has_descriptor, 2, KERNARG_ADDRESS},
        {field[DESCRIPTOR_DISPATCH_ID], 2, 0},
        {field[DESCRIPTOR_FLAT_SCRATCH_INIT], 2, 0},
        {field[DESCRIPTOR_PRIVATE_SEGMENT_SIZE], 1, field[DESCRIPTOR_SCRATCH_SIZE]},
    };
    unsigned next = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(user); i++)
        if (user[i].is_wanted) {
            memcpy(&scalar[next], &user[i].value, sizeof user[i].value);
            next += user[i].count;
        }
    if (field[DESCRIPTOR_WORKGROUP_INFO])
        scalar[info_register(kernel)] = waves;
}

static unsigned preloaded_words(const struct function *kernel)
{
    enum { MAX_PRELOADED_WORDS = 32 };
    return MIN(kernel->descriptor.field[DESCRIPTOR_PRELOAD_LENGTH], MAX_PRELOADED_WORDS);
}

static void preload_arguments(const struct launch *launch, uint32_t *scalar)
{
    const struct descriptor *descriptor = &launch->kernel->descriptor;
    uint64_t first = KERNARG_ADDRESS + sizeof *scalar * descriptor->field[DESCRIPTOR_PRELOAD_OFFSET];
    for (unsigned i = 0; i < preloaded_words(launch->kernel); i++)
        memory_read(launch->memory, first + sizeof *scalar * i,
                    &scalar[descriptor_pointer_sgprs(descriptor) + i], sizeof *scalar);
}

static bool wants_y_and_z(const struct function *kernel)
{
    const uint32_t *field = kernel->descriptor.field;
    return !kernel->has_descriptor || field[DESCRIPTOR_WORKGROUP_ID_Y] || field[DESCRIPTOR_WORKGROUP_ID_Z];
}

bool launch_sets_register(const struct launch *launch, unsigned reg)
{
    const struct function *kernel = launch->kernel;
    if (!kernel->has_descriptor ||
        reg < descriptor_pointer_sgprs(&kernel->descriptor) + preloaded_words(kernel))
        return true;
    if (reg == TTMP_CLUSTER)
        return launch->program->target->family == FAMILY_GFX125X;
    if (reg == info_register(kernel))
        return kernel->descriptor.field[DESCRIPTOR_WORKGROUP_INFO];
    if (reg == TTMP_WORKGROUP_YZ)
        return wants_y_and_z(kernel);
    return reg == TTMP_WAVE || reg == TTMP_WORKGROUP_X || reg == REG_EXEC || reg == REG_EXEC + 1 ||
           reg == REG_VGPR;
}

/* Leaves the cluster's position in `id`. ttmp6 has the workgroup's within it, its sides, and its volume. */
static void place_in_cluster(const uint32_t sides[3], uint32_t id[3], struct wave *wave)
{
    uint32_t fields = sides_volume(sides) - 1, positions = 0, member = 0;
    for (unsigned axis = 3; axis--;) {
        fields = fields << CLUSTER_FIELD_BITS | (sides[axis] - 1);
        positions = positions << CLUSTER_FIELD_BITS | id[axis] % sides[axis];
        member = member * sides[axis] + id[axis] % sides[axis];
        id[axis] /= sides[axis];
    }
    wave->scalar[TTMP_CLUSTER] = fields << 3 * CLUSTER_FIELD_BITS | positions;
    wave->cluster_status = 1 << STATUS_CLUSTER_SHIFT | member << STATUS_MEMBER_SHIFT;
}

void launch_start_wave(const struct prepared_launch *prepared, uint32_t workgroup, unsigned index,
                       struct wave *wave)
{
    const struct launch *launch = &prepared->launch;
    wave_restart(wave, launch->kernel->wave64, &launch->kernel->descriptor);
    wave_grow(wave, prepared->stored_vgprs);
    const uint32_t *grid = launch->grid, *block = launch->block;
    uint32_t id[3] = {workgroup % grid[0], workgroup / grid[0] % grid[1], workgroup / grid[0] / grid[1]};
    set_user_registers(launch->kernel, prepared->waves_per_workgroup, wave->scalar);
    preload_arguments(launch, wave->scalar);
    if (prepared->cluster[0])
        place_in_cluster(prepared->cluster, id, wave);
    wave->scalar[TTMP_WORKGROUP_X] = id[0];
    wave->scalar[TTMP_WORKGROUP_YZ] = wants_y_and_z(launch->kernel) ? id[1] | id[2] << WORKGROUP_Z_SHIFT : 0;
    wave->scalar[TTMP_WAVE] =
        index << TTMP_WAVE_SHIFT | (launch->kernel->has_descriptor && wants_y_and_z(launch->kernel))
                                       << TTMP_HAS_YZ_SHIFT;

    unsigned first = index * wave->lanes, active = MIN(wave->lanes, sides_volume(block) - first);
    wave_set_mask(wave, REG_EXEC, UINT64_MAX >> (MAX_LANES - active));
    uint32_t *ids = wave_vgpr(wave, 0);
    unsigned x = first % block[0], y = first / block[0] % block[1], z = first / block[0] / block[1];
    /* The descriptor says how many of the three the kernel wants. */
    unsigned axes = launch->kernel->has_descriptor
                        ? MIN(launch->kernel->descriptor.field[DESCRIPTOR_WORKITEM_ID], 2) + 1
                        : 3;
    uint32_t wanted = (1U << axes * WORK_ITEM_BITS) - 1;
    for (unsigned lane = 0, count; lane < active; lane += count, x = 0) {
        count = MIN(active - lane, block[0] - x);
        uint32_t row = (y << WORK_ITEM_BITS | z << 2 * WORK_ITEM_BITS) & wanted;
        for (unsigned i = 0; i < count; i++)
            (ids + lane)[i] = row | (x + i);
        y = y + 1 < block[1] ? y + 1 : 0;
        z += y == 0;
    }
}
