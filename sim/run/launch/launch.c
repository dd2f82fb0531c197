#include "sim/run/launch/launch.h"

#include "isa/register_uses.h"
#include "sim/run/figures.h"

/* Where the hardware puts a wave's identity (RDNA4 ISA guide, section 3.5). */
enum {
    TTMP_WORKGROUP_YZ = REG_TTMP + 7,
    TTMP_WAVE = REG_TTMP + 8,
    TTMP_WORKGROUP_X = REG_TTMP + 9,
    TTMP_WAVE_SHIFT = 25,
    WORKGROUP_Z_SHIFT = 16,
    WORK_ITEM_BITS = 10,
};

enum { MAX_GRID_YZ = 0xffff, DEFAULT_WAVES = 2 };

static bool has_barrier(const struct launch *launch)
{
    for (uint32_t i = launch->kernel->first; i < launch->kernel->end; i++) {
        enum action action = launch->program->statements[i].instruction->opcode->action;
        if (action == ACTION_BARRIER_SIGNAL || action == ACTION_BARRIER_WAIT)
            return true;
    }
    return false;
}

/* Two waves are the fewest that can race. A snippet need not have been written for more than one. */
static void choose_block(struct launch *launch, const struct kernel_metadata *metadata)
{
    if (metadata && metadata->required_workgroup_size[0]) {
        memcpy(launch->block, metadata->required_workgroup_size, sizeof launch->block);
        return;
    }
    unsigned lanes = launch->kernel->wave64 ? MAX_LANES : MAX_LANES / 2;
    launch->block[0] = metadata || has_barrier(launch) ? DEFAULT_WAVES * lanes : lanes;
    if (metadata && metadata->max_workgroup_size)
        launch->block[0] = MIN(launch->block[0], metadata->max_workgroup_size);
}

/* Saturates far above every limit. */
static uint64_t volume(const uint32_t sides[3])
{
    return MIN((uint64_t)sides[0] * sides[1], UINT32_MAX) * sides[2];
}

static bool settle_geometry(struct launch *launch, const struct kernel_metadata *metadata,
                            struct problems *problems)
{
    if (!launch->block[0])
        choose_block(launch, metadata);
    for (unsigned axis = 0; axis < 3; axis++) {
        launch->grid[axis] = MAX(launch->grid[axis], 1);
        launch->block[axis] = MAX(launch->block[axis], 1);
    }
    const char *path = launch->program->path, *title = launch->kernel->title;
    const uint32_t *required =
        metadata && metadata->required_workgroup_size[0] ? metadata->required_workgroup_size : NULL;
    unsigned most = metadata && metadata->max_workgroup_size
                        ? MIN(metadata->max_workgroup_size, MAX_WORKGROUP_SIZE)
                        : MAX_WORKGROUP_SIZE;
    unsigned lanes = launch->kernel->wave64 ? MAX_LANES : MAX_LANES / 2;
    unsigned problems_before = problems->count;
    if (required && memcmp(required, launch->block, sizeof launch->block) != 0)
        problems_add(problems, path, "%s requires --block %u,%u,%u", title, required[0], required[1],
                     required[2]);
    else if (volume(launch->block) > most)
        problems_add(problems, path, "a workgroup of this kernel may have at most %u work-items", most);
    else if (launch->grid[1] > MAX_GRID_YZ || launch->grid[2] > MAX_GRID_YZ)
        problems_add(problems, path, "a grid may have at most %d workgroups in Y and in Z", MAX_GRID_YZ);
    else if (volume(launch->grid) > MAX_LAUNCH_WAVES / ((volume(launch->block) + lanes - 1) / lanes))
        problems_add(problems, path,
                     "a launch may have at most %d waves; --grid counts workgroups, not work-items",
                     MAX_LAUNCH_WAVES);
    return problems->count == problems_before;
}

static unsigned vgprs_of(const struct launch *launch)
{
    if (launch->kernel->has_descriptor)
        return launch->kernel->descriptor.field[DESCRIPTOR_VGPRS];
    unsigned end = REG_VGPR;
    for (uint32_t i = launch->kernel->first; i < launch->kernel->end; i++)
        FOR_EACH_USE(use, launch->program->statements[i].instruction, false, OPERAND_READ | OPERAND_WRITTEN)
            end = MAX(end, use.first + use.count);
    return end - REG_VGPR;
}

bool launch_prepare(struct prepared_launch *prepared, const struct launch *launch, struct problems *problems)
{
    *prepared = (struct prepared_launch){*launch};
    struct launch *settled = &prepared->launch;
    if (!launch->memory)
        settled->memory = memory_new(launch_assumes_arguments(launch));
    unsigned problems_before = problems->count;
    struct kernel_metadata *read =
        launch->metadata ? NULL : kernel_metadata_read(launch->program, launch->kernel, problems);
    const struct kernel_metadata *metadata = launch->metadata ? launch->metadata : read;
    bool suits = problems->count == problems_before && settle_geometry(settled, metadata, problems) &&
                 arguments_lay_out(settled, metadata, &prepared->layout, problems);
    kernel_metadata_free(read);
    if (!suits && !launch->memory)
        g_clear_pointer(&settled->memory, memory_free);

    unsigned lanes = launch->kernel->wave64 ? MAX_LANES : MAX_LANES / 2, vgprs = vgprs_of(launch);
    prepared->workgroups = volume(settled->grid);
    prepared->waves_per_workgroup = (volume(settled->block) + lanes - 1) / lanes;
    prepared->vgprs = CLAMP(vgprs, 1, MAX_VGPRS);
    const uint32_t *field = launch->kernel->descriptor.field;
    bool has_fixed_stack = launch->kernel->has_descriptor && !field[DESCRIPTOR_DYNAMIC_STACK];
    prepared->scratch_bytes = has_fixed_stack ? field[DESCRIPTOR_SCRATCH_SIZE] : UINT32_MAX;
    prepared->wgp_mode = field[DESCRIPTOR_WGP_MODE];
    return suits;
}

/* A snippet with no descriptor gets the address of its arguments in s[0:1]. */
static void set_user_registers(const struct function *kernel, const uint32_t id[3], uint32_t *scalar)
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
    next = CLAMP(field[DESCRIPTOR_USER_SGPR_COUNT], next, REG_VCC - 3);
    for (unsigned axis = 0; axis < 3 && kernel->has_descriptor; axis++)
        if (field[DESCRIPTOR_WORKGROUP_ID_X + axis])
            scalar[next++] = id[axis];
}

void launch_start_wave(const struct prepared_launch *prepared, uint32_t workgroup, unsigned index,
                       struct wave *wave)
{
    const struct launch *launch = &prepared->launch;
    wave_init(wave, launch->kernel->wave64, &launch->kernel->descriptor);
    wave_grow(wave, prepared->vgprs);
    const uint32_t *grid = launch->grid, *block = launch->block;
    const uint32_t id[3] = {workgroup % grid[0], workgroup / grid[0] % grid[1],
                            workgroup / grid[0] / grid[1]};
    set_user_registers(launch->kernel, id, wave->scalar);
    wave->scalar[TTMP_WORKGROUP_X] = id[0];
    wave->scalar[TTMP_WORKGROUP_YZ] = id[1] | id[2] << WORKGROUP_Z_SHIFT;
    wave->scalar[TTMP_WAVE] = index << TTMP_WAVE_SHIFT;

    unsigned first = index * wave->lanes, active = MIN(wave->lanes, volume(block) - first);
    wave_set_mask(wave, REG_EXEC, UINT64_MAX >> (MAX_LANES - active));
    uint32_t *ids = wave_vgpr(wave, 0);
    unsigned x = first % block[0], y = first / block[0] % block[1], z = first / block[0] / block[1];
    /* The descriptor says how many of the three the kernel wants. */
    unsigned axes = launch->kernel->has_descriptor
                        ? MIN(launch->kernel->descriptor.field[DESCRIPTOR_WORKITEM_ID], 2) + 1
                        : 3;
    for (unsigned lane = 0; lane < active; lane++) {
        ids[lane] = (x | y << WORK_ITEM_BITS | z << 2 * WORK_ITEM_BITS) & ((1U << axes * WORK_ITEM_BITS) - 1);
        x = x + 1 < block[0] ? x + 1 : 0;
        y = x > 0 ? y : y + 1 < block[1] ? y + 1 : 0;
        z += x == 0 && y == 0;
    }
}
