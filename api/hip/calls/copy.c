/* hipMemcpy and hipMemset, in their many forms. */
#include "api/hip/allocations.h"
#include "api/hip/calls/calls.h"
#include "api/hip/tasks/transfers.h"
#include "base/bytes.h"

enum { DIRECTION_DEFAULT = 4, DIRECTION_WITHOUT_KERNELS = 1024 };

/* When the call returns. */
enum completion_wish { RETURNS_AT_ONCE, WAITS };

static bool is_empty(struct box_shape extent)
{
    return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

/* Addresses say where memory is, so the direction is only checked to be one. */
enum hip_error copy_task(struct hip_task **task, struct box_place to, struct box_place from,
                         struct box_shape extent, int direction)
{
    if ((unsigned)direction > DIRECTION_DEFAULT && direction != DIRECTION_WITHOUT_KERNELS)
        return fail(HIP_INVALID_DIRECTION);
    if (!is_empty(extent) && (box_check(to, extent) || box_check(from, extent)))
        return last_error;
    *task =
        task_new((struct hip_task){is_empty(extent) ? TASK_NOTHING : TASK_COPY, .extent = extent, to, from});
    return HIP_SUCCESS;
}

static struct box_place place_of_side(const struct copy_3d_side *side)
{
    size_t slice = side->memory.pitch * side->memory.height;
    size_t offset = side->x + side->y * side->memory.pitch + side->z * slice;
    return (struct box_place){side->memory.start ? side->memory.start + offset : NULL, side->memory.pitch,
                              slice};
}

enum hip_error copy_3d_task(struct hip_task **task, const struct copy_3d *copy)
{
    if (!copy)
        return fail(HIP_INVALID_VALUE);
    if (copy->from.array || copy->to.array)
        return lacking("for arrays");
    return copy_task(task, place_of_side(&copy->to), place_of_side(&copy->from), copy->extent,
                     copy->direction);
}

enum hip_error fill_task(struct hip_task **task, struct box_place to, struct box_shape extent,
                         uint32_t pattern, unsigned pattern_size)
{
    if (__builtin_mul_overflow(extent.width, pattern_size, &extent.width) ||
        (!is_empty(extent) && !allocation_near(to.start)))
        return fail(HIP_INVALID_VALUE);
    if (!is_empty(extent) && box_check(to, extent))
        return last_error;
    *task = task_new((struct hip_task){is_empty(extent) ? TASK_NOTHING : TASK_FILL, .extent = extent, to,
                                       .pattern = pattern, pattern_size});
    return HIP_SUCCESS;
}

static bool is_hosts(const struct allocation *allocation)
{
    return allocation && allocation->kind >= ALLOCATION_PINNED;
}

/* Whatever the call's name, the host waits for a copy within its own memory or with memory that is not
 * pinned, and not for work that stays on the device. */
static enum hip_error submit(struct hip_task *task, void *stream, enum completion_wish wish)
{
    const struct allocation *to = allocation_holding(task->to.start);
    const struct allocation *from = task->kind == TASK_COPY ? allocation_holding(task->from.start) : to;
    bool stays = allocation_is_on_device(to) && allocation_is_on_device(from);
    bool is_within_host = task->kind == TASK_COPY && is_hosts(to) && is_hosts(from);
    return stream_submit(stream, task,
                         task->kind != TASK_NOTHING &&
                             (!to || !from || is_within_host || (wish == WAITS && !stays)));
}

static enum hip_error copy_2d(void *to, size_t to_pitch, void *from, size_t from_pitch,
                              struct box_shape extent, int direction, void *stream, enum completion_wish wish)
{
    struct hip_task *task = NULL;
    enum hip_error error = copy_task(&task, (struct box_place){to, to_pitch},
                                     (struct box_place){from, from_pitch}, extent, direction);
    return error ? error : submit(task, stream, wish);
}

static enum hip_error copy(void *to, void *from, size_t size, int direction, void *stream,
                           enum completion_wish wish)
{
    return copy_2d(to, size, from, size, (struct box_shape){size, 1, 1}, direction, stream, wish);
}

static enum hip_error copy_3d(const struct copy_3d *parameters, void *stream, enum completion_wish wish)
{
    struct hip_task *task = NULL;
    enum hip_error error = copy_3d_task(&task, parameters);
    return error ? error : submit(task, stream, wish);
}

static enum hip_error fill_box(struct box_place to, struct box_shape extent, uint32_t pattern,
                               unsigned pattern_size, void *stream, enum completion_wish wish)
{
    struct hip_task *task = NULL;
    enum hip_error error = fill_task(&task, to, extent, pattern, pattern_size);
    return error ? error : submit(task, stream, wish);
}

static enum hip_error fill(void *to, size_t count, uint32_t pattern, unsigned pattern_size, void *stream,
                           enum completion_wish wish)
{
    return fill_box((struct box_place){to}, (struct box_shape){count, 1, 1}, pattern, pattern_size, stream,
                    wish);
}

/* NULL after `fail`. */
static uint8_t *part_of_symbol(const void *symbol, size_t size, size_t offset)
{
    uint8_t *start;
    size_t whole;
    if (symbol_find(symbol, &start, &whole))
        return NULL;
    return fail(range_fits(offset, size, whole) ? HIP_SUCCESS : HIP_INVALID_VALUE) ? NULL : start + offset;
}

HIP_API hipMemcpy(void *to, void *from, size_t size, int direction)
{
    HIP_CALL;
    return copy(to, from, size, direction, NULL, WAITS);
}

HIP_API hipMemcpyAsync(void *to, void *from, size_t size, int direction, void *stream)
{
    HIP_CALL;
    return copy(to, from, size, direction, stream, RETURNS_AT_ONCE);
}

HIP_API hipMemcpyWithStream(void *to, void *from, size_t size, int direction, void *stream)
{
    HIP_CALL;
    enum hip_error error = copy(to, from, size, direction, stream, WAITS);
    return error ? error : hipStreamSynchronize(stream);
}

HIP_API hipMemcpyHtoD(void *to, void *from, size_t size)
{
    HIP_CALL;
    return copy(to, from, size, DIRECTION_DEFAULT, NULL, WAITS);
}

HIP_API hipMemcpyHtoDAsync(void *to, void *from, size_t size, void *stream)
{
    HIP_CALL;
    return copy(to, from, size, DIRECTION_DEFAULT, stream, RETURNS_AT_ONCE);
}

HIP_API hipMemcpyDtoH(void *to, void *from, size_t size)
{
    HIP_CALL;
    return copy(to, from, size, DIRECTION_DEFAULT, NULL, WAITS);
}

HIP_API hipMemcpyDtoHAsync(void *to, void *from, size_t size, void *stream)
{
    HIP_CALL;
    return copy(to, from, size, DIRECTION_DEFAULT, stream, RETURNS_AT_ONCE);
}

HIP_API hipMemcpyDtoD(void *to, void *from, size_t size)
{
    HIP_CALL;
    return copy(to, from, size, DIRECTION_DEFAULT, NULL, WAITS);
}

HIP_API hipMemcpyDtoDAsync(void *to, void *from, size_t size, void *stream)
{
    HIP_CALL;
    return copy(to, from, size, DIRECTION_DEFAULT, stream, RETURNS_AT_ONCE);
}

HIP_API hipMemcpyPeer(void *to, int to_device, void *from, int from_device, size_t size)
{
    HIP_CALL;
    return to_device || from_device ? fail(HIP_INVALID_DEVICE)
                                    : copy(to, from, size, DIRECTION_DEFAULT, NULL, WAITS);
}

HIP_API hipMemcpyPeerAsync(void *to, int to_device, void *from, int from_device, size_t size, void *stream)
{
    HIP_CALL;
    return to_device || from_device ? fail(HIP_INVALID_DEVICE)
                                    : copy(to, from, size, DIRECTION_DEFAULT, stream, RETURNS_AT_ONCE);
}

HIP_API hipMemcpyToSymbol(const void *symbol, void *from, size_t size, size_t offset, int direction)
{
    HIP_CALL;
    uint8_t *to = part_of_symbol(symbol, size, offset);
    return to ? copy(to, from, size, direction, NULL, WAITS) : last_error;
}

HIP_API hipMemcpyToSymbolAsync(const void *symbol, void *from, size_t size, size_t offset, int direction,
                               void *stream)
{
    HIP_CALL;
    uint8_t *to = part_of_symbol(symbol, size, offset);
    return to ? copy(to, from, size, direction, stream, RETURNS_AT_ONCE) : last_error;
}

HIP_API hipMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset, int direction)
{
    HIP_CALL;
    uint8_t *from = part_of_symbol(symbol, size, offset);
    return from ? copy(to, from, size, direction, NULL, WAITS) : last_error;
}

HIP_API hipMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset, int direction,
                                 void *stream)
{
    HIP_CALL;
    uint8_t *from = part_of_symbol(symbol, size, offset);
    return from ? copy(to, from, size, direction, stream, RETURNS_AT_ONCE) : last_error;
}

HIP_API hipMemcpy2D(void *to, size_t to_pitch, void *from, size_t from_pitch, size_t width, size_t height,
                    int direction)
{
    HIP_CALL;
    return copy_2d(to, to_pitch, from, from_pitch, (struct box_shape){width, height, 1}, direction, NULL,
                   WAITS);
}

HIP_API hipMemcpy2DAsync(void *to, size_t to_pitch, void *from, size_t from_pitch, size_t width,
                         size_t height, int direction, void *stream)
{
    HIP_CALL;
    return copy_2d(to, to_pitch, from, from_pitch, (struct box_shape){width, height, 1}, direction, stream,
                   RETURNS_AT_ONCE);
}

HIP_API hipMemcpy3D(const struct copy_3d *parameters)
{
    HIP_CALL;
    return copy_3d(parameters, NULL, WAITS);
}

HIP_API hipMemcpy3DAsync(const struct copy_3d *parameters, void *stream)
{
    HIP_CALL;
    return copy_3d(parameters, stream, RETURNS_AT_ONCE);
}

HIP_API hipMemset(void *to, int value, size_t size)
{
    HIP_CALL;
    return fill(to, size, value, 1, NULL, WAITS);
}

HIP_API hipMemsetAsync(void *to, int value, size_t size, void *stream)
{
    HIP_CALL;
    return fill(to, size, value, 1, stream, RETURNS_AT_ONCE);
}

HIP_API hipMemsetD8(void *to, uint8_t value, size_t count)
{
    HIP_CALL;
    return fill(to, count, value, sizeof value, NULL, WAITS);
}

HIP_API hipMemsetD8Async(void *to, uint8_t value, size_t count, void *stream)
{
    HIP_CALL;
    return fill(to, count, value, sizeof value, stream, RETURNS_AT_ONCE);
}

HIP_API hipMemsetD16(void *to, uint16_t value, size_t count)
{
    HIP_CALL;
    return fill(to, count, value, sizeof value, NULL, WAITS);
}

HIP_API hipMemsetD16Async(void *to, uint16_t value, size_t count, void *stream)
{
    HIP_CALL;
    return fill(to, count, value, sizeof value, stream, RETURNS_AT_ONCE);
}

HIP_API hipMemsetD32(void *to, uint32_t value, size_t count)
{
    HIP_CALL;
    return fill(to, count, value, sizeof value, NULL, WAITS);
}

HIP_API hipMemsetD32Async(void *to, uint32_t value, size_t count, void *stream)
{
    HIP_CALL;
    return fill(to, count, value, sizeof value, stream, RETURNS_AT_ONCE);
}

HIP_API hipMemset2D(void *to, size_t pitch, int value, size_t width, size_t height)
{
    HIP_CALL;
    return fill_box((struct box_place){to, pitch}, (struct box_shape){width, height, 1}, value, 1, NULL,
                    WAITS);
}

HIP_API hipMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height, void *stream)
{
    HIP_CALL;
    return fill_box((struct box_place){to, pitch}, (struct box_shape){width, height, 1}, value, 1, stream,
                    RETURNS_AT_ONCE);
}

HIP_API hipMemset3D(struct pitched_pointer to, int value, struct box_shape extent)
{
    HIP_CALL;
    return fill_box((struct box_place){to.start, to.pitch, to.pitch * to.height}, extent, value, 1, NULL,
                    WAITS);
}

HIP_API hipMemset3DAsync(struct pitched_pointer to, int value, struct box_shape extent, void *stream)
{
    HIP_CALL;
    return fill_box((struct box_place){to.start, to.pitch, to.pitch * to.height}, extent, value, 1, stream,
                    RETURNS_AT_ONCE);
}

HIP_PER_THREAD_FORM(hipMemcpy, (void *to, void *from, size_t size, int direction),
                    (to, from, size, direction))
HIP_PER_THREAD_FORM(hipMemcpyAsync, (void *to, void *from, size_t size, int direction, void *stream),
                    (to, from, size, direction, stream))
HIP_PER_THREAD_FORM(hipMemcpyToSymbol,
                    (const void *symbol, void *from, size_t size, size_t offset, int direction),
                    (symbol, from, size, offset, direction))
HIP_PER_THREAD_FORM(hipMemcpyFromSymbol,
                    (void *to, const void *symbol, size_t size, size_t offset, int direction),
                    (to, symbol, size, offset, direction))
HIP_PER_THREAD_FORM(hipMemset, (void *to, int value, size_t size), (to, value, size))
HIP_PER_THREAD_FORM(hipMemsetAsync, (void *to, int value, size_t size, void *stream),
                    (to, value, size, stream))
HIP_PER_THREAD_FORM(hipMemcpyToSymbolAsync,
                    (const void *symbol, void *from, size_t size, size_t offset, int direction, void *stream),
                    (symbol, from, size, offset, direction, stream))
HIP_PER_THREAD_FORM(hipMemcpyFromSymbolAsync,
                    (void *to, const void *symbol, size_t size, size_t offset, int direction, void *stream),
                    (to, symbol, size, offset, direction, stream))
HIP_PER_THREAD_FORM(hipMemcpy2D,
                    (void *to, size_t to_pitch, void *from, size_t from_pitch, size_t width, size_t height,
                     int direction),
                    (to, to_pitch, from, from_pitch, width, height, direction))
HIP_PER_THREAD_FORM(hipMemcpy2DAsync,
                    (void *to, size_t to_pitch, void *from, size_t from_pitch, size_t width, size_t height,
                     int direction, void *stream),
                    (to, to_pitch, from, from_pitch, width, height, direction, stream))
HIP_PER_THREAD_FORM(hipMemcpy3D, (const struct copy_3d *parameters), (parameters))
HIP_PER_THREAD_FORM(hipMemcpy3DAsync, (const struct copy_3d *parameters, void *stream), (parameters, stream))
HIP_PER_THREAD_FORM(hipMemset2D, (void *to, size_t pitch, int value, size_t width, size_t height),
                    (to, pitch, value, width, height))
HIP_PER_THREAD_FORM(hipMemset2DAsync,
                    (void *to, size_t pitch, int value, size_t width, size_t height, void *stream),
                    (to, pitch, value, width, height, stream))
HIP_PER_THREAD_FORM(hipMemset3D, (struct pitched_pointer to, int value, struct box_shape extent),
                    (to, value, extent))
HIP_PER_THREAD_FORM(hipMemset3DAsync,
                    (struct pitched_pointer to, int value, struct box_shape extent, void *stream),
                    (to, value, extent, stream))
