/* Allocating memory, freeing it, and asking about it. */
#include "api/hip/allocations.h"
#include "api/hip/calls/calls.h"
#include "api/hip/tasks/transfers.h"
#include "base/rounding.h"

enum { PITCH_ALIGNMENT = 256 };
enum { MEMORY_UNREGISTERED, MEMORY_OF_HOST, MEMORY_OF_DEVICE, MEMORY_MANAGED };

static enum hip_error allocate(void **result, enum allocation_kind kind, size_t size, unsigned flags)
{
    if (!result)
        return fail(HIP_INVALID_VALUE);
    struct allocation *allocation = size ? allocation_new(kind, NULL, size, NULL) : NULL;
    *result = allocation ? allocation->start : NULL;
    if (allocation)
        allocation->flags = flags;
    return fail(size && !allocation ? HIP_OUT_OF_MEMORY : HIP_SUCCESS);
}

HIP_API hipMalloc(void **result, size_t size)
{
    HIP_CALL;
    return allocate(result, ALLOCATION_DEVICE, size, 0);
}

HIP_API hipExtMallocWithFlags(void **result, size_t size, unsigned flags)
{
    HIP_CALL;
    return allocate(result, ALLOCATION_DEVICE, size, flags);
}

HIP_API hipMallocAsync(void **result, size_t size, void *handle)
{
    HIP_CALL;
    const struct hip_stream *stream = stream_of(handle);
    if (!stream || hipMalloc(result, size))
        return last_error;
    if (stream->capture && *result)
        allocation_holding(*result)->is_of_graph = true;
    return HIP_SUCCESS;
}

HIP_API hipMallocManaged(void **result, size_t size, unsigned flags)
{
    HIP_CALL;
    return size ? allocate(result, ALLOCATION_MANAGED, size, flags) : fail(HIP_INVALID_VALUE);
}

HIP_API hipHostMalloc(void **result, size_t size, unsigned flags)
{
    HIP_CALL;
    return allocate(result, ALLOCATION_PINNED, size, flags);
}

HIP_API hipHostAlloc(void **result, size_t size, unsigned flags)
{
    HIP_CALL;
    return hipHostMalloc(result, size, flags);
}

HIP_API hipMallocHost(void **result, size_t size)
{
    HIP_CALL;
    return hipHostMalloc(result, size, 0);
}

HIP_API hipMemAllocHost(void **result, size_t size)
{
    HIP_CALL;
    return hipHostMalloc(result, size, 0);
}

HIP_API hipMallocPitch(void **result, size_t *pitch, size_t width, size_t height)
{
    HIP_CALL;
    size_t size;
    if (!pitch || width > DEVICE_MEMORY_BYTES)
        return fail(pitch ? HIP_OUT_OF_MEMORY : HIP_INVALID_VALUE);
    *pitch = round_up(width, PITCH_ALIGNMENT);
    return hipMalloc(result, __builtin_mul_overflow(*pitch, height, &size) ? SIZE_MAX : size);
}

HIP_API hipMemAllocPitch(void **result, size_t *pitch, size_t width, size_t height)
{
    HIP_CALL;
    return hipMallocPitch(result, pitch, width, height);
}

HIP_API hipMalloc3D(struct pitched_pointer *result, struct box_shape extent)
{
    HIP_CALL;
    size_t rows;
    if (!result || __builtin_mul_overflow(extent.height, extent.depth, &rows))
        return fail(HIP_INVALID_VALUE);
    *result = (struct pitched_pointer){.width = extent.width, .height = extent.height};
    return hipMallocPitch((void **)&result->start, &result->pitch, extent.width, rows);
}

/* A second free is a finding. */
static enum hip_error check_free(void *start)
{
    const struct allocation *allocation = allocation_holding(start);
    if (!allocation || allocation->start != start || allocation->is_variable ||
        allocation->kind == ALLOCATION_MODULE || allocation->kind == ALLOCATION_REGISTERED)
        return fail(HIP_INVALID_VALUE);
    return box_check((struct box_place){start}, (struct box_shape){1, 1, 1});
}

/* It waits for the whole device first. */
HIP_API hipFree(void *start)
{
    HIP_CALL;
    if (!start || check_free(start))
        return start ? last_error : HIP_SUCCESS;
    host_follow_all(runtime.order);
    allocation_free(allocation_holding(start));
    return HIP_SUCCESS;
}

HIP_API hipHostFree(void *start)
{
    HIP_CALL;
    return allocation_is_on_device(allocation_holding(start)) ? fail(HIP_INVALID_VALUE) : hipFree(start);
}

HIP_API hipFreeHost(void *start)
{
    HIP_CALL;
    return hipHostFree(start);
}

HIP_API hipFreeAsync(void *start, void *handle)
{
    HIP_CALL;
    if (!start || check_free(start))
        return start ? last_error : HIP_SUCCESS;
    const struct hip_stream *stream = stream_of(handle);
    if (stream && stream->capture && allocation_holding(start)->is_of_graph)
        return HIP_SUCCESS;
    return stream_submit(handle, task_new((struct hip_task){TASK_FREE, .to = {start}}), false);
}

static struct allocation *live_allocation(const void *address)
{
    struct allocation *allocation = allocation_holding(address);
    return allocation && !allocation->freed_at ? allocation : NULL;
}

HIP_API hipHostRegister(void *start, size_t size, unsigned flags)
{
    HIP_CALL;
    if (!start || !size || !process_has_memory(start, size))
        return fail(HIP_INVALID_VALUE);
    if (allocations_overlap(start, size))
        return fail(HIP_ALREADY_REGISTERED);
    struct allocation *allocation = allocation_new(ALLOCATION_REGISTERED, start, size, NULL);
    if (allocation)
        allocation->flags = flags;
    return fail(allocation ? HIP_SUCCESS : HIP_OUT_OF_MEMORY);
}

HIP_API hipHostUnregister(void *start)
{
    HIP_CALL;
    struct allocation *allocation = allocation_holding(start);
    if (!allocation || allocation->kind != ALLOCATION_REGISTERED)
        return fail(HIP_NOT_REGISTERED);
    host_follow_all(runtime.order);
    allocation_free(allocation);
    return HIP_SUCCESS;
}

HIP_API hipHostGetDevicePointer(void **result, void *address)
{
    HIP_CALL;
    return live_allocation(address) ? GIVE(result, address) : fail(HIP_INVALID_VALUE);
}

HIP_API hipHostGetFlags(unsigned *flags, void *address)
{
    HIP_CALL;
    const struct allocation *allocation = live_allocation(address);
    return allocation && !allocation_is_on_device(allocation) ? GIVE(flags, allocation->flags)
                                                              : fail(HIP_INVALID_VALUE);
}

HIP_API hipMemGetInfo(size_t *available, size_t *total)
{
    HIP_CALL;
    if (available)
        *available = DEVICE_MEMORY_BYTES - allocated_device_bytes();
    if (total)
        *total = DEVICE_MEMORY_BYTES;
    return HIP_SUCCESS;
}

HIP_API hipMemGetAddressRange(void **start, size_t *size, void *address)
{
    HIP_CALL;
    const struct allocation *allocation = live_allocation(address);
    if (allocation && start)
        *start = allocation->start;
    if (allocation && size)
        *size = allocation->size;
    return fail(allocation ? HIP_SUCCESS : HIP_NOT_FOUND);
}

HIP_API hipMemPtrGetInfo(void *address, size_t *size)
{
    return size ? hipMemGetAddressRange(NULL, size, address) : fail(HIP_INVALID_VALUE);
}

/* hipPointerAttribute_t */
struct pointer_attributes {
    int type, device;
    void *on_device, *on_host;
    int is_managed;
    unsigned flags;
};

HIP_API hipPointerGetAttributes(struct pointer_attributes *result, void *address)
{
    HIP_CALL;
    enum { NO_DEVICE = -2 };
    const struct allocation *allocation = live_allocation(address);
    if (!allocation)
        return GIVE(result, ((struct pointer_attributes){MEMORY_UNREGISTERED, NO_DEVICE}));
    bool is_managed = allocation->kind == ALLOCATION_MANAGED,
         is_on_device = allocation_is_on_device(allocation);
    int type = is_managed ? MEMORY_MANAGED : is_on_device ? MEMORY_OF_DEVICE : MEMORY_OF_HOST;
    return GIVE(result, ((struct pointer_attributes){type, 0, address, is_on_device ? NULL : address,
                                                     is_managed, allocation->flags}));
}

HIP_API hipPointerGetAttribute(void *result, int attribute, void *address)
{
    HIP_CALL;
    enum { TYPE = 2, ON_DEVICE, ON_HOST, IS_MANAGED = 8, ORDINAL, RANGE_START = 11, RANGE_SIZE };
    struct pointer_attributes all;
    const struct allocation *allocation = live_allocation(address);
    if (!result || !allocation || hipPointerGetAttributes(&all, address))
        return fail(HIP_INVALID_VALUE);
    const struct span answers[] = {
        [TYPE] = {(char *)&all.type, sizeof(int)},
        [ON_DEVICE] = {(char *)&all.on_device, sizeof(void *)},
        [ON_HOST] = {(char *)&all.on_host, sizeof(void *)},
        [IS_MANAGED] = {(char *)&all.is_managed, sizeof(int)},
        [ORDINAL] = {(char *)&all.device, sizeof(int)},
        [RANGE_START] = {(const char *)&allocation->start, sizeof(void *)},
        [RANGE_SIZE] = {(const char *)&allocation->size, sizeof(size_t)},
    };
    if ((unsigned)attribute >= G_N_ELEMENTS(answers) || !answers[attribute].start)
        return lacking("for this attribute");
    memcpy(result, answers[attribute].start, answers[attribute].length);
    return HIP_SUCCESS;
}

/* These are hints about where managed memory should lie, which changes no value. */

HIP_API hipMemAdvise(void *address, size_t size)
{
    HIP_CALL;
    const struct allocation *allocation = live_allocation(address);
    return fail(allocation && allocation_has_room(allocation, address, size) ? HIP_SUCCESS
                                                                             : HIP_INVALID_VALUE);
}

HIP_API hipMemPrefetchAsync(void *address, size_t size)
{
    return hipMemAdvise(address, size);
}

HIP_API hipStreamAttachMemAsync(void *stream, void *address, size_t size)
{
    HIP_CALL;
    return stream_of(stream) ? hipMemAdvise(address, size) : last_error;
}
