/* Making streams, waiting for them, and giving them callbacks. */
#include "api/hip/calls/calls.h"

enum { HIGHEST_PRIORITY = -1, LOWEST_PRIORITY = 1 };

HIP_API hipStreamCreateWithPriority(struct hip_stream **result, unsigned flags, int priority)
{
    HIP_CALL;
    static unsigned made;
    if (!result || flags > STREAM_NON_BLOCKING)
        return fail(HIP_INVALID_VALUE);
    g_autofree char *name = g_strdup_printf("stream %u", ++made);
    *result = stream_new(name, flags, CLAMP(priority, HIGHEST_PRIORITY, LOWEST_PRIORITY));
    return HIP_SUCCESS;
}

HIP_API hipStreamCreateWithFlags(struct hip_stream **result, unsigned flags)
{
    return hipStreamCreateWithPriority(result, flags, 0);
}

HIP_API hipStreamCreate(struct hip_stream **result)
{
    return hipStreamCreateWithPriority(result, 0, 0);
}

HIP_API hipStreamDestroy(struct hip_stream *stream)
{
    HIP_CALL;
    return fail(stream_free(stream) ? HIP_SUCCESS : HIP_INVALID_HANDLE);
}

HIP_API hipStreamSynchronize(void *handle)
{
    HIP_CALL;
    struct hip_stream *stream = stream_of(handle);
    if (stream && stream->capture)
        return stream_spoil_capture(stream, HIP_CAPTURE_UNSUPPORTED);
    if (!stream || !stream_advance(stream))
        return last_error;
    host_follow(stream->timeline);
    return fail(runtime.failure);
}

/* The work is always done, and the host now knows it. */
HIP_API hipStreamQuery(void *handle)
{
    HIP_CALL;
    return hipStreamSynchronize(handle);
}

HIP_API hipDeviceSynchronize(void)
{
    HIP_CALL;
    host_follow_all(runtime.order);
    return fail(runtime.failure);
}

HIP_API hipStreamGetFlags(void *handle, unsigned *flags)
{
    HIP_CALL;
    const struct hip_stream *stream = stream_of(handle);
    return stream ? GIVE(flags, stream->flags) : last_error;
}

HIP_API hipStreamGetPriority(void *handle, int *priority)
{
    HIP_CALL;
    const struct hip_stream *stream = stream_of(handle);
    return stream ? GIVE(priority, stream->priority) : last_error;
}

HIP_API hipStreamGetDevice(void *handle, int *device)
{
    HIP_CALL;
    return stream_of(handle) ? GIVE(device, 0) : last_error;
}

HIP_EXPORT int hipGetStreamDeviceId(void *handle)
{
    HIP_CALL;
    return stream_of(handle) ? 0 : -1;
}

HIP_API hipDeviceGetStreamPriorityRange(int *lowest, int *highest)
{
    if (lowest)
        *lowest = LOWEST_PRIORITY;
    if (highest)
        *highest = HIGHEST_PRIORITY;
    return HIP_SUCCESS;
}

HIP_API hipLaunchHostFunc(void *handle, void (*function)(void *data), void *data)
{
    HIP_CALL;
    return function
               ? stream_submit(handle,
                               task_new((struct hip_task){TASK_CALLBACK, .function = function, .data = data}),
                               false)
               : fail(HIP_INVALID_VALUE);
}

HIP_API hipStreamAddCallback(void *handle, void (*callback)(void *stream, enum hip_error status, void *data),
                             void *data, unsigned flags)
{
    HIP_CALL;
    if (!callback || flags)
        return fail(HIP_INVALID_VALUE);
    return stream_submit(
        handle,
        task_new((struct hip_task){TASK_CALLBACK, .callback = callback, .stream = handle, .data = data}),
        false);
}

HIP_PER_THREAD_FORM(hipStreamSynchronize, (void *handle), (handle))
HIP_PER_THREAD_FORM(hipStreamQuery, (void *handle), (handle))
HIP_PER_THREAD_FORM(hipLaunchHostFunc, (void *handle, void (*function)(void *), void *data),
                    (handle, function, data))
HIP_PER_THREAD_FORM(hipStreamAddCallback,
                    (void *handle, void (*callback)(void *, enum hip_error, void *), void *data,
                     unsigned flags),
                    (handle, callback, data, flags))
HIP_PER_THREAD_FORM(hipStreamGetFlags, (void *handle, unsigned *flags), (handle, flags))
HIP_PER_THREAD_FORM(hipStreamGetPriority, (void *handle, int *priority), (handle, priority))
