/* Launching kernels, and asking about them. */
#include "api/hip/calls/calls.h"
#include "api/hip/tasks/kernel_runs.h"
#include "sim/findings/rules.h"
#include "sim/run/launch/arguments.h"
#include "traces/kernel_names.h"

enum { EXTRA_BLOCK = 1, EXTRA_BLOCK_SIZE = 2, EXTRA_END = 3 };
enum { MOST_PENDING = 16 };

/* The arguments of <<<>>> wait here while the kernel's own are worked out, which may launch others. */
static _Thread_local struct launch_configuration {
    struct launch_shape shape;
    void *stream;
    const void *caller;
} pending[MOST_PENDING];
static _Thread_local unsigned pending_count;
/* The user's line, for the launch that the compiler's stub makes. */
static _Thread_local const void *configured_by;

static void argument_clear(void *element)
{
    g_bytes_unref(((struct argument *)element)->bytes);
}

static void add_argument(GArray *arguments, const void *bytes, size_t given, size_t size)
{
    uint8_t *copy = g_malloc0(size);
    if (given)
        memcpy(copy, bytes, given);
    struct argument argument = {ARGUMENT_VALUE, size, g_bytes_new_take(copy, size), "a value"};
    g_array_append_val(arguments, argument);
}

static struct span block_in(void **extra)
{
    struct span block = {0};
    for (; extra && *extra && (uintptr_t)*extra != EXTRA_END; extra += 2)
        if ((uintptr_t)*extra == EXTRA_BLOCK)
            block.start = extra[1];
        else if ((uintptr_t)*extra == EXTRA_BLOCK_SIZE && extra[1])
            block.length = *(const size_t *)extra[1];
    return block;
}

/* NULL if they are missing. */
static GArray *copy_arguments(const struct kernel_metadata *metadata, void **values, struct span block)
{
    g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(struct argument));
    g_array_set_clear_func(arguments, argument_clear);
    if (!metadata && block.start)
        add_argument(arguments, block.start, block.length, block.length);
    for (unsigned i = 0; metadata && i < metadata->arguments->len; i++) {
        const struct kernel_argument *declared =
            &g_array_index(metadata->arguments, struct kernel_argument, i);
        if (argument_is_hidden(declared))
            continue;
        size_t offset = MIN(declared->offset, block.length);
        if (values ? !values[arguments->len] : !block.start)
            return NULL;
        if (values)
            add_argument(arguments, values[arguments->len], declared->size, declared->size);
        else
            add_argument(arguments, block.start + offset, MIN(declared->size, block.length - offset),
                         declared->size);
    }
    return g_steal_pointer(&arguments);
}

static uint64_t volume_of(struct dim3 sides)
{
    return MIN((uint64_t)sides.x * sides.y, UINT32_MAX) * sides.z;
}

static unsigned largest_block(const struct hip_kernel *kernel)
{
    unsigned stated = kernel->metadata ? kernel->metadata->max_workgroup_size : 0;
    return stated ? MIN(stated, MAX_WORKGROUP_SIZE) : MAX_WORKGROUP_SIZE;
}

struct launch_refusal {
    enum hip_error error;
    char *reason;
    bool has_no_work;
};

static struct launch_refusal check_shape(struct hip_kernel *kernel, const struct launch_shape *shape)
{
    uint64_t work_items = volume_of(shape->block), workgroups = volume_of(shape->grid);
    if (work_items == 0 || workgroups == 0)
        return (struct launch_refusal){HIP_INVALID_CONFIGURATION, g_strdup("it has no threads"), true};
    if (MAX(shape->grid.y, shape->grid.z) > UINT16_MAX ||
        (uint64_t)shape->grid.x * shape->block.x > UINT32_MAX)
        return (struct launch_refusal){HIP_INVALID_CONFIGURATION, g_strdup("its grid is too large")};
    if (work_items > largest_block(kernel))
        return (struct launch_refusal){
            work_items > MAX_WORKGROUP_SIZE ? HIP_INVALID_CONFIGURATION : HIP_LAUNCH_FAILURE,
            g_strdup_printf("its blocks may have at most %u threads", largest_block(kernel))};
    uint64_t room =
        (uint64_t)kernel_occupancy(kernel, work_items, shape->lds_bytes) * machine_wgps(device_machine());
    if (room == 0)
        return (struct launch_refusal){
            HIP_INVALID_VALUE, g_strdup("a block needs more shared memory or registers than there are")};
    if (shape->is_cooperative && workgroups > room)
        return (struct launch_refusal){HIP_COOPERATIVE_TOO_LARGE,
                                       g_strdup("its blocks do not all fit at once")};
    return (struct launch_refusal){HIP_SUCCESS};
}

/* <<<>>> gives the program no result, so it would go on as if the kernel had run. */
static void report_refusal(const struct hip_kernel *kernel, const struct launch_shape *shape,
                           const struct call_site *site, struct launch_refusal refusal)
{
    g_autofree char *words = launch_shape_words(shape);
    struct finding *finding = finding_new_in_source(
        &rule_refused_launch, device_target(), "", site->place,
        "%.*s never runs with %s, since %s, and the program does not call hipGetLastError",
        SPAN_ARGS(kernel_name_bare(kernel->function->title)), words, refusal.reason);
    if (refusal.has_no_work)
        finding->severity = SEVERITY_WARNING;
    tell_unless_heeded(finding);
}

enum hip_error launch_task(struct hip_task **task, struct hip_kernel *kernel, struct launch_shape shape,
                           void **arguments, void **extra)
{
    const void *caller = g_steal_pointer(&configured_by);
    if (!kernel)
        return last_error;
    struct launch_refusal refusal = check_shape(kernel, &shape);
    if (refusal.error && caller)
        report_refusal(kernel, &shape, call_site_at(caller), refusal);
    g_free(refusal.reason);
    if (refusal.error)
        return fail(refusal.error);
    GArray *copies = copy_arguments(kernel->metadata, arguments, block_in(extra));
    if (!copies)
        return fail(HIP_INVALID_VALUE);
    *task = task_new((struct hip_task){TASK_LAUNCH, .site = caller ? call_site_at(caller) : NULL,
                                       .kernel = kernel, shape, copies});
    return HIP_SUCCESS;
}

static enum hip_error launch(struct hip_kernel *kernel, struct launch_shape shape, void **arguments,
                             void **extra, void *stream)
{
    struct hip_task *task = NULL;
    enum hip_error error = launch_task(&task, kernel, shape, arguments, extra);
    return error ? error : stream_submit(stream, task, false);
}

/* Either event may be NULL. */
static enum hip_error launch_between(struct hip_kernel *kernel, struct launch_shape shape, void **arguments,
                                     void **extra, void *stream, struct hip_event *start,
                                     struct hip_event *stop)
{
    if ((start && hipEventRecord(start, stream)) || launch(kernel, shape, arguments, extra, stream))
        return last_error;
    return stop ? hipEventRecord(stop, stream) : HIP_SUCCESS;
}

HIP_API __hipPushCallConfiguration(struct dim3 grid, struct dim3 block, size_t lds_bytes, void *stream)
{
    HIP_CALL;
    if (pending_count == MOST_PENDING)
        return lacking("nested so deep");
    pending[pending_count++] =
        (struct launch_configuration){{grid, block, lds_bytes}, stream, runtime.caller};
    return HIP_SUCCESS;
}

HIP_API __hipPopCallConfiguration(struct dim3 *grid, struct dim3 *block, size_t *lds_bytes, void **stream)
{
    if (pending_count == 0)
        return fail(HIP_MISSING_CONFIGURATION);
    const struct launch_configuration *latest = &pending[--pending_count];
    *grid = latest->shape.grid;
    *block = latest->shape.block;
    *lds_bytes = latest->shape.lds_bytes;
    *stream = latest->stream;
    configured_by = latest->caller;
    return HIP_SUCCESS;
}

HIP_API hipLaunchKernel(const void *function, struct dim3 grid, struct dim3 block, void **arguments,
                        size_t lds_bytes, void *stream)
{
    HIP_CALL;
    return launch(kernel_of_host_function(function), (struct launch_shape){grid, block, lds_bytes}, arguments,
                  NULL, stream);
}

HIP_API hipExtLaunchKernel(const void *function, struct dim3 grid, struct dim3 block, void **arguments,
                           size_t lds_bytes, void *stream, struct hip_event *start, struct hip_event *stop)
{
    HIP_CALL;
    return launch_between(kernel_of_host_function(function), (struct launch_shape){grid, block, lds_bytes},
                          arguments, NULL, stream, start, stop);
}

HIP_API hipLaunchCooperativeKernel(const void *function, struct dim3 grid, struct dim3 block,
                                   void **arguments, unsigned lds_bytes, void *stream)
{
    HIP_CALL;
    return launch(kernel_of_host_function(function), (struct launch_shape){grid, block, lds_bytes, true},
                  arguments, NULL, stream);
}

HIP_API hipModuleLaunchKernel(struct hip_kernel *kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                              unsigned block_x, unsigned block_y, unsigned block_z, unsigned lds_bytes,
                              void *stream, void **arguments, void **extra)
{
    HIP_CALL;
    struct launch_shape shape = {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, lds_bytes};
    return launch(kernel_of_handle(kernel), shape, arguments, extra, stream);
}

HIP_API hipModuleLaunchCooperativeKernel(struct hip_kernel *kernel, unsigned grid_x, unsigned grid_y,
                                         unsigned grid_z, unsigned block_x, unsigned block_y,
                                         unsigned block_z, unsigned lds_bytes, void *stream, void **arguments)
{
    HIP_CALL;
    struct launch_shape shape = {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, lds_bytes, true};
    return launch(kernel_of_handle(kernel), shape, arguments, NULL, stream);
}

enum { ATTRIBUTE_COOPERATIVE = 2, ATTRIBUTE_CLUSTER = 4 };

/* hipLaunchAttribute */
struct launch_attribute {
    int kind;
    _Alignas(8) union {
        char bytes[64];
        int is_cooperative;
        struct dim3 cluster;
    };
};

/* hipLaunchConfig_t. HIP_LAUNCH_CONFIG differs only in having 32 bits for the size of LDS. */
struct extended_launch {
    struct dim3 grid, block;
    union {
        size_t lds_bytes;
        unsigned narrow_lds_bytes;
    };
    void *stream;
    const struct launch_attribute *attributes;
    unsigned attribute_count;
};

/* The other attributes are hints about caches and priorities. */
static enum hip_error launch_extended(struct hip_kernel *kernel, const struct extended_launch *given,
                                      size_t lds_bytes, void **arguments, void **extra)
{
    struct launch_shape shape = {given->grid, given->block, lds_bytes};
    if (given->attribute_count && !given->attributes)
        return fail(HIP_INVALID_VALUE);
    for (unsigned i = 0; i < given->attribute_count; i++) {
        const struct launch_attribute *attribute = &given->attributes[i];
        shape.is_cooperative |= attribute->kind == ATTRIBUTE_COOPERATIVE && attribute->is_cooperative;
        if (attribute->kind != ATTRIBUTE_CLUSTER)
            continue;
        struct dim3 cluster = attribute->cluster;
        bool has_clusters = device_target()->family == FAMILY_GFX125X;
        if (volume_of(cluster) == 0 || (!has_clusters && volume_of(cluster) > 1) ||
            shape.grid.x % cluster.x || shape.grid.y % cluster.y || shape.grid.z % cluster.z)
            return fail(HIP_INVALID_CONFIGURATION);
        shape.cluster = has_clusters ? cluster : shape.cluster;
    }
    return launch(kernel, shape, arguments, extra, given->stream);
}

HIP_API hipLaunchKernelExC(const struct extended_launch *given, const void *function, void **arguments)
{
    HIP_CALL;
    return given
               ? launch_extended(kernel_of_host_function(function), given, given->lds_bytes, arguments, NULL)
               : fail(HIP_INVALID_VALUE);
}

HIP_API hipDrvLaunchKernelEx(const struct extended_launch *given, struct hip_kernel *kernel, void **arguments,
                             void **extra)
{
    HIP_CALL;
    return given ? launch_extended(kernel_of_handle(kernel), given, given->narrow_lds_bytes, arguments, extra)
                 : fail(HIP_INVALID_VALUE);
}

/* Its grid is counted in work-items. */
HIP_API hipExtModuleLaunchKernel(struct hip_kernel *kernel, unsigned all_x, unsigned all_y, unsigned all_z,
                                 unsigned block_x, unsigned block_y, unsigned block_z, size_t lds_bytes,
                                 void *stream, void **arguments, void **extra, struct hip_event *start,
                                 struct hip_event *stop)
{
    HIP_CALL;
    if (!block_x || !block_y || !block_z)
        return fail(HIP_INVALID_CONFIGURATION);
    if (all_x % block_x || all_y % block_y || all_z % block_z)
        return lacking("for a grid whose last workgroup is partial");
    struct launch_shape shape = {
        {all_x / block_x, all_y / block_y, all_z / block_z}, {block_x, block_y, block_z}, lds_bytes};
    return launch_between(kernel_of_handle(kernel), shape, arguments, extra, stream, start, stop);
}

/* Older headers declare it for C++. */
HIP_ALIAS(_Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j,
          hipExtModuleLaunchKernel);

HIP_PER_THREAD_FORM(hipLaunchKernel,
                    (const void *function, struct dim3 grid, struct dim3 block, void **arguments,
                     size_t lds_bytes, void *stream),
                    (function, grid, block, arguments, lds_bytes, stream))

HIP_PER_THREAD_FORM(hipLaunchCooperativeKernel,
                    (const void *function, struct dim3 grid, struct dim3 block, void **arguments,
                     unsigned lds_bytes, void *stream),
                    (function, grid, block, arguments, lds_bytes, stream))

/* A handle is taken wherever a host function is, so each of these serves under its hipModule name too. Flags
 * concern caching, which changes no answer. */

HIP_API hipOccupancyMaxActiveBlocksPerMultiprocessor(int *result, const void *function, int work_items,
                                                     size_t lds_bytes)
{
    HIP_CALL;
    struct hip_kernel *kernel = kernel_of_host_function(function);
    if (!kernel || work_items <= 0)
        return kernel ? fail(HIP_INVALID_VALUE) : last_error;
    return GIVE(result,
                work_items > MAX_WORKGROUP_SIZE ? 0 : kernel_occupancy(kernel, work_items, lds_bytes));
}

HIP_API hipOccupancyMaxPotentialBlockSize(int *grid, int *block, const void *function, size_t lds_bytes,
                                          int limit)
{
    HIP_CALL;
    struct hip_kernel *kernel = kernel_of_host_function(function);
    if (!kernel || !grid || !block || limit < 0)
        return kernel ? fail(HIP_INVALID_VALUE) : last_error;
    unsigned lanes = kernel_lanes(kernel->function), best = 0;
    *grid = *block = 0;
    for (unsigned size = MIN(largest_block(kernel), limit ? (unsigned)limit : UINT_MAX); size > 0;
         size = (size - 1) / lanes * lanes) {
        unsigned workgroups = kernel_occupancy(kernel, size, lds_bytes);
        if (workgroups * size > best) {
            best = workgroups * size;
            *grid = workgroups * machine_wgps(device_machine());
            *block = size;
        }
    }
    return HIP_SUCCESS;
}

HIP_ALIAS(hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
          hipOccupancyMaxActiveBlocksPerMultiprocessor);
HIP_ALIAS(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, hipOccupancyMaxActiveBlocksPerMultiprocessor);
HIP_ALIAS(hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
          hipOccupancyMaxActiveBlocksPerMultiprocessor);
HIP_ALIAS(hipModuleOccupancyMaxPotentialBlockSize, hipOccupancyMaxPotentialBlockSize);
HIP_ALIAS(hipModuleOccupancyMaxPotentialBlockSizeWithFlags, hipOccupancyMaxPotentialBlockSize);

/* hipFuncAttributes */
struct function_attributes {
    int binary_version, cache_mode;
    size_t constant_bytes, scratch_bytes;
    int most_dynamic_lds, most_work_items, registers, lds_share, source_version;
    size_t lds_bytes;
};

HIP_API hipFuncGetAttributes(struct function_attributes *result, const void *function)
{
    HIP_CALL;
    const struct hip_kernel *kernel = kernel_of_host_function(function);
    if (!kernel)
        return last_error;
    const uint32_t *field = kernel->function->descriptor.field;
    return GIVE(result,
                ((struct function_attributes){
                    .scratch_bytes = field[DESCRIPTOR_SCRATCH_SIZE],
                    .most_dynamic_lds = target_workgroup_lds(device_target()) - field[DESCRIPTOR_LDS_SIZE],
                    .most_work_items = largest_block(kernel),
                    .registers = field[DESCRIPTOR_VGPRS],
                    .lds_bytes = field[DESCRIPTOR_LDS_SIZE],
                }));
}

HIP_API hipFuncGetAttribute(int *result, unsigned attribute, const void *function)
{
    struct function_attributes all;
    if (hipFuncGetAttributes(&all, function))
        return last_error;
    const int answers[] = {all.most_work_items,  all.lds_bytes,      all.constant_bytes, all.scratch_bytes,
                           all.registers,        all.source_version, all.binary_version, all.cache_mode,
                           all.most_dynamic_lds, all.lds_share};
    return attribute < G_N_ELEMENTS(answers) ? GIVE(result, answers[attribute]) : fail(HIP_INVALID_VALUE);
}

/* These divide a cache that AMD's GPUs do not share with LDS, and HIP documents them as doing nothing. */
HIP_API hipFuncSetAttribute(const void *function)
{
    HIP_CALL;
    return kernel_of_host_function(function) ? HIP_SUCCESS : last_error;
}

HIP_ALIAS(hipFuncSetCacheConfig, hipFuncSetAttribute);
HIP_ALIAS(hipFuncSetSharedMemConfig, hipFuncSetAttribute);
