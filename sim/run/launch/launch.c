#include "sim/run/launch/launch.h"

#include "isa/register_uses.h"
#include "sim/run/figures.h"

enum { TTMP_WAVE_SHIFT = 25, TTMP_HAS_YZ_SHIFT = 30, WORKGROUP_Z_SHIFT = 16, WORK_ITEM_BITS = 10 };
/* Of ttmp6, and of IB_STS2 (CDNA5 guide, section 2.3.1). */
enum { CLUSTER_FIELD_BITS = 4, STATUS_CLUSTER_SHIFT = 6, STATUS_MEMBER_SHIFT = 21 };

enum { MAX_GRID_YZ = 0xffff, DEFAULT_WAVES = 2, OPENCL_WORKGROUP_SIZE = 256 };

static bool has_barrier(const struct launch *launch)
{
    for (uint32_t i = launch->kernel->first; i < launch->kernel->end; i++) {
        enum action action = launch->program->statements[i].instruction->opcode->action;
        if (action == ACTION_BARRIER_SIGNAL || action == ACTION_BARRIER_WAIT)
            return true;
    }
    return false;
}

static bool can_learn_its_block(const struct function *kernel, const struct kernel_metadata *metadata)
{
    for (unsigned i = 0; i < metadata->arguments->len; i++)
        if (!g_strcmp0(g_array_index(metadata->arguments, struct kernel_argument, i).value_kind,
                       "hidden_group_size_x"))
            return true;
    return kernel->descriptor.field[DESCRIPTOR_DISPATCH_PTR];
}

/* Only OpenCL names the types of arguments. */
static bool is_opencl(const struct kernel_metadata *metadata)
{
    return metadata->arguments->len > 0 &&
           g_array_index(metadata->arguments, struct kernel_argument, 0).type_name;
}

/* Whether its largest workgroup may be the one that it was written for, as a Triton kernel's is. Where the
 * source says nothing, compilers put 256 in OpenCL and 1,024 elsewhere. */
static bool may_need_largest_block(const struct function *kernel, const struct kernel_metadata *metadata)
{
    if (is_opencl(metadata))
        return metadata->max_workgroup_size != OPENCL_WORKGROUP_SIZE ||
               !can_learn_its_block(kernel, metadata);
    return metadata->max_workgroup_size < MAX_WORKGROUP_SIZE;
}

/* Two waves are the fewest that can race. A snippet need not have been written for more than one. */
static void choose_block(struct launch *launch, const struct kernel_metadata *metadata)
{
    unsigned lanes = kernel_lanes(launch->kernel);
    if (metadata && metadata->required_workgroup_size[0])
        memcpy(launch->block, metadata->required_workgroup_size, sizeof launch->block);
    else if (metadata && metadata->max_workgroup_size && may_need_largest_block(launch->kernel, metadata))
        launch->block[0] = MIN(metadata->max_workgroup_size, MAX_WORKGROUP_SIZE);
    else
        launch->block[0] = metadata || has_barrier(launch) ? DEFAULT_WAVES * lanes : lanes;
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
    unsigned lanes = kernel_lanes(launch->kernel);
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

/* With no --grid, there is one cluster. */
static bool settle_cluster(struct prepared_launch *prepared, const struct kernel_metadata *metadata,
                           struct problems *problems)
{
    struct launch *launch = &prepared->launch;
    bool is_stated = metadata && volume(metadata->cluster_size);
    if (!is_stated && !launch->cluster[0])
        return true;
    uint32_t *sides = prepared->cluster;
    for (unsigned axis = 0; axis < 3; axis++)
        sides[axis] = MAX(launch->cluster[0] ? launch->cluster[axis] : metadata->cluster_size[axis], 1);
    if (launch->program->target->family != FAMILY_GFX125X ||
        (is_stated && memcmp(sides, metadata->cluster_size, sizeof prepared->cluster) != 0)) {
        problems_add(problems, launch->program->path, "%s cannot run in clusters of %u,%u,%u, since %s",
                     launch->kernel->title, sides[0], sides[1], sides[2],
                     is_stated ? "it states another size" : "its target has none");
        return false;
    }
    if (!launch->grid[0])
        memcpy(launch->grid, sides, sizeof launch->grid);
    bool fits = (double)sides[0] * sides[1] * sides[2] <= 1 << CLUSTER_FIELD_BITS;
    for (unsigned axis = 0; axis < 3; axis++)
        fits &= MAX(launch->grid[axis], 1) % sides[axis] == 0;
    if (!fits)
        problems_add(
            problems, launch->program->path,
            "%s needs a grid of whole clusters of %u,%u,%u workgroups, and a cluster may have at most %d",
            launch->kernel->title, sides[0], sides[1], sides[2], 1 << CLUSTER_FIELD_BITS);
    return fits;
}

static unsigned vgprs_named(const struct launch *launch)
{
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
    bool suits = problems->count == problems_before && settle_cluster(prepared, metadata, problems) &&
                 settle_geometry(settled, metadata, problems) &&
                 arguments_lay_out(settled, metadata, &prepared->layout, problems);
    if (suits && !launch->block[0] && metadata && !metadata->required_workgroup_size[0] &&
        settled->block[0] < metadata->max_workgroup_size)
        prepared->larger_block = metadata->max_workgroup_size;
    prepared->has_metadata = metadata;
    kernel_metadata_free(read);
    if (!suits && !launch->memory)
        g_clear_pointer(&settled->memory, memory_free);

    unsigned lanes = kernel_lanes(launch->kernel);
    prepared->workgroups = volume(settled->grid);
    prepared->waves_per_workgroup = (volume(settled->block) + lanes - 1) / lanes;
    const uint32_t *field = launch->kernel->descriptor.field;
    unsigned vgprs = launch->kernel->has_descriptor ? field[DESCRIPTOR_VGPRS] : vgprs_named(launch);
    prepared->vgprs = CLAMP(vgprs, 1, target_vgprs(launch->program->target));
    bool is_worth_counting = prepared->workgroups > launch->kernel->end - launch->kernel->first;
    prepared->stored_vgprs = is_worth_counting ? MIN(vgprs_named(launch), prepared->vgprs) : prepared->vgprs;
    bool has_fixed_stack = launch->kernel->has_descriptor && !field[DESCRIPTOR_DYNAMIC_STACK];
    prepared->scratch_bytes = has_fixed_stack ? field[DESCRIPTOR_SCRATCH_SIZE] : UINT32_MAX;
    prepared->wgp_mode =
        field[DESCRIPTOR_WGP_MODE] && memory_system_of(launch->program->target)->cus_per_wgp > 1;
    return suits;
}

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

uint32_t launch_workgroup_in_turn(const struct prepared_launch *prepared, uint32_t turn)
{
    const uint32_t *sides = prepared->cluster, *grid = prepared->launch.grid;
    if (!sides[0])
        return turn;
    uint32_t member = turn % volume(sides), cluster = turn / volume(sides), workgroup = 0, stride = 1;
    for (unsigned axis = 0; axis < 3; stride *= grid[axis++]) {
        uint32_t across = grid[axis] / sides[axis];
        workgroup += (cluster % across * sides[axis] + member % sides[axis]) * stride;
        cluster /= across;
        member /= sides[axis];
    }
    return workgroup;
}

bool launch_shares_cluster(const struct prepared_launch *prepared, uint32_t one, uint32_t other)
{
    const uint32_t *sides = prepared->cluster, *grid = prepared->launch.grid;
    for (unsigned axis = 0; sides[0] && axis < 3; one /= grid[axis], other /= grid[axis++])
        if (one % grid[axis] / sides[axis] != other % grid[axis] / sides[axis])
            return false;
    return sides[0];
}

/* Leaves the cluster's position in `id`. ttmp6 has the workgroup's within it, its sides, and its volume. */
static void place_in_cluster(const uint32_t sides[3], uint32_t id[3], struct wave *wave)
{
    uint32_t fields = volume(sides) - 1, positions = 0, member = 0;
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

    unsigned first = index * wave->lanes, active = MIN(wave->lanes, volume(block) - first);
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
