#include "sim/run/launch/launch.h"

#include "base/rounding.h"
#include "isa/register_uses.h"
#include "sim/run/figures.h"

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
    else if (sides_volume(launch->block) > most)
        problems_add(problems, path, "a workgroup of this kernel may have at most %u work-items", most);
    else if (launch->grid[1] > MAX_GRID_YZ || launch->grid[2] > MAX_GRID_YZ)
        problems_add(problems, path, "a grid may have at most %d workgroups in Y and in Z", MAX_GRID_YZ);
    else if (sides_volume(launch->grid) > MAX_LAUNCH_WAVES / divide_up(sides_volume(launch->block), lanes))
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
    bool is_stated = metadata && sides_volume(metadata->cluster_size);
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
    bool fits = (double)sides[0] * sides[1] * sides[2] <= MAX_CLUSTER_SIZE;
    for (unsigned axis = 0; axis < 3; axis++)
        fits &= MAX(launch->grid[axis], 1) % sides[axis] == 0;
    if (!fits)
        problems_add(
            problems, launch->program->path,
            "%s needs a grid of whole clusters of %u,%u,%u workgroups, and a cluster may have at most %d",
            launch->kernel->title, sides[0], sides[1], sides[2], MAX_CLUSTER_SIZE);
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
    prepared->workgroups = sides_volume(settled->grid);
    prepared->waves_per_workgroup = divide_up(sides_volume(settled->block), lanes);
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

uint32_t launch_workgroup_in_turn(const struct prepared_launch *prepared, uint32_t turn)
{
    const uint32_t *sides = prepared->cluster, *grid = prepared->launch.grid;
    if (!sides[0])
        return turn;
    uint32_t member = turn % sides_volume(sides), cluster = turn / sides_volume(sides), workgroup = 0,
             stride = 1;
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
