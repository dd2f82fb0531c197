/* Events, which order streams and time them. */
#include "api/hip/calls/calls.h"

enum { EVENT_WITHOUT_TIMING = 2, EVENT_FOR_OTHER_PROCESSES = 4 };

struct hip_event {
    unsigned flags;
    moment *recorded; /* NULL if it never was, or was last in a capture. */
    uint64_t capture; /* The number of that capture, or 0. */
    GPtrArray *tails;
};

static GHashTable *valid_events;

HIP_API hipEventCreateWithFlags(struct hip_event **result, unsigned flags)
{
    HIP_CALL;
    if (!result || (flags & EVENT_FOR_OTHER_PROCESSES && !(flags & EVENT_WITHOUT_TIMING)))
        return fail(HIP_INVALID_VALUE);
    *result = handle_add(&valid_events, g_new(struct hip_event, 1));
    **result = (struct hip_event){flags, .tails = g_ptr_array_new()};
    return HIP_SUCCESS;
}

HIP_API hipEventCreate(struct hip_event **result)
{
    return hipEventCreateWithFlags(result, 0);
}

HIP_API hipEventDestroy(struct hip_event *event)
{
    HIP_CALL;
    if (!handle_remove(valid_events, event))
        return fail(HIP_INVALID_HANDLE);
    g_clear_pointer(&event->recorded, g_array_unref);
    g_ptr_array_unref(event->tails);
    g_free(event);
    return HIP_SUCCESS;
}

HIP_API hipEventRecord(struct hip_event *event, void *handle)
{
    HIP_CALL;
    if (!handle_is_valid(valid_events, event))
        return fail(HIP_INVALID_HANDLE);
    struct hip_stream *stream = stream_of(handle);
    if (!stream || (!stream->capture && !stream_advance(stream)))
        return last_error;
    g_clear_pointer(&event->recorded, g_array_unref);
    event->recorded = stream->capture ? NULL : timeline_now(stream->timeline);
    event->capture = stream->capture ? stream->capture->number : 0;
    g_ptr_array_set_size(event->tails, 0);
    g_ptr_array_extend(event->tails, stream->tails, NULL, NULL);
    return HIP_SUCCESS;
}

HIP_API hipEventRecordWithFlags(struct hip_event *event, void *handle, unsigned flags)
{
    HIP_CALL;
    return flags ? lacking("with flags") : hipEventRecord(event, handle);
}

static enum hip_error join_capture(struct hip_stream *stream, struct stream_capture *capture,
                                   const struct hip_event *event)
{
    if (stream->capture && stream->capture != capture)
        return stream_spoil_capture(stream, HIP_CAPTURE_MERGE);
    stream->capture = capture;
    for (unsigned i = 0; i < event->tails->len; i++)
        if (!g_ptr_array_find(stream->tails, event->tails->pdata[i], NULL))
            g_ptr_array_add(stream->tails, event->tails->pdata[i]);
    return HIP_SUCCESS;
}

HIP_API hipStreamWaitEvent(void *handle, struct hip_event *event)
{
    HIP_CALL;
    if (!handle_is_valid(valid_events, event))
        return fail(HIP_INVALID_HANDLE);
    struct hip_stream *stream = stream_of(handle);
    if (!stream)
        return last_error;
    struct stream_capture *capture = event->capture ? capture_numbered(event->capture) : NULL;
    if (capture)
        return join_capture(stream, capture, event);
    timeline_wait(stream->timeline, event->recorded);
    return HIP_SUCCESS;
}

HIP_API hipEventSynchronize(struct hip_event *event)
{
    HIP_CALL;
    if (!handle_is_valid(valid_events, event))
        return fail(HIP_INVALID_HANDLE);
    if (event->capture && capture_numbered(event->capture))
        return fail(HIP_CAPTURED_EVENT);
    host_wait(runtime.order, event->recorded);
    return fail(runtime.failure);
}

/* The work is always done, and the host now knows it. */
HIP_API hipEventQuery(struct hip_event *event)
{
    return hipEventSynchronize(event);
}

static bool is_timed(const struct hip_event *event)
{
    return handle_is_valid(valid_events, event) && event->recorded && !(event->flags & EVENT_WITHOUT_TIMING);
}

/* Simulated time. */
HIP_API hipEventElapsedTime(float *milliseconds, const struct hip_event *start, const struct hip_event *stop)
{
    HIP_CALL;
    if (!is_timed(start) || !is_timed(stop))
        return fail(HIP_INVALID_HANDLE);
    int64_t nanoseconds = moment_nanoseconds(stop->recorded) - moment_nanoseconds(start->recorded);
    return GIVE(milliseconds, nanoseconds / 1e6);
}

HIP_PER_THREAD_FORM(hipEventRecord, (struct hip_event * event, void *handle), (event, handle))
HIP_PER_THREAD_FORM(hipStreamWaitEvent, (void *handle, struct hip_event *event), (handle, event))
