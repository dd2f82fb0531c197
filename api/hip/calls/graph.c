/* Capturing, instantiating and launching graphs. */
#include "api/hip/calls/calls.h"

enum capture_status { CAPTURE_NONE, CAPTURE_ACTIVE, CAPTURE_SPOILT };
enum { CAPTURE_MODES = 3 };

GHashTable *valid_graphs, *valid_instances;

HIP_API hipStreamBeginCapture(void *handle, unsigned mode)
{
    HIP_CALL;
    static uint64_t captures;
    struct hip_stream *stream = stream_of(handle);
    if (!stream || mode >= CAPTURE_MODES)
        return stream ? fail(HIP_INVALID_VALUE) : last_error;
    if (stream->capture || (!handle && !runtime.has_per_thread_default))
        return fail(stream->capture ? HIP_ILLEGAL_STATE : HIP_CAPTURE_UNSUPPORTED);
    stream->capture = g_new(struct stream_capture, 1);
    *stream->capture = (struct stream_capture){++captures, graph_new(), stream};
    return HIP_SUCCESS;
}

/* Whether the stream that began the capture has waited for every branch. */
static bool is_joined(const struct stream_capture *capture)
{
    const GPtrArray *nodes = capture->graph->nodes, *tails = capture->origin->tails;
    g_autofree bool *is_awaited = g_new0(bool, nodes->len);
    for (unsigned i = 0; i < tails->len; i++)
        is_awaited[((const struct graph_node *)tails->pdata[i])->index] = true;
    for (unsigned i = nodes->len; i-- > 0;) {
        const GPtrArray *dependencies = ((const struct graph_node *)nodes->pdata[i])->dependencies;
        if (!is_awaited[i])
            return false;
        for (unsigned k = 0; k < dependencies->len; k++)
            is_awaited[((const struct graph_node *)dependencies->pdata[k])->index] = true;
    }
    return true;
}

HIP_API hipStreamEndCapture(void *handle, struct hip_graph **result)
{
    HIP_CALL;
    const struct hip_stream *stream = stream_of(handle);
    if (!stream || !result)
        return stream ? fail(HIP_INVALID_VALUE) : last_error;
    if (!stream->capture || stream->capture->origin != stream)
        return fail(stream->capture ? HIP_CAPTURE_UNMATCHED : HIP_ILLEGAL_STATE);
    g_autofree struct stream_capture *capture = stream->capture;
    enum hip_error error = capture->is_spoilt   ? HIP_CAPTURE_INVALIDATED
                           : is_joined(capture) ? HIP_SUCCESS
                                                : HIP_CAPTURE_UNJOINED;
    streams_end_capture(capture);
    *result = error ? NULL : handle_add(&valid_graphs, capture->graph);
    if (error)
        graph_free(capture->graph);
    return fail(error);
}

HIP_API hipStreamGetCaptureInfo(void *handle, enum capture_status *status, unsigned long long *number)
{
    HIP_CALL;
    const struct hip_stream *stream = stream_of(handle);
    if (!stream)
        return last_error;
    if (number && stream->capture)
        *number = stream->capture->number;
    return GIVE(status, !stream->capture             ? CAPTURE_NONE
                        : stream->capture->is_spoilt ? CAPTURE_SPOILT
                                                     : CAPTURE_ACTIVE);
}

HIP_API hipStreamIsCapturing(void *handle, enum capture_status *status)
{
    return hipStreamGetCaptureInfo(handle, status, NULL);
}

/* The mode says which calls a capture forbids other threads, and none is forbidden here. */
HIP_API hipThreadExchangeStreamCaptureMode(unsigned *mode)
{
    static _Thread_local unsigned current;
    if (!mode || *mode >= CAPTURE_MODES)
        return fail(HIP_INVALID_VALUE);
    unsigned earlier = current;
    current = *mode;
    return GIVE(mode, earlier);
}

HIP_API hipGraphCreate(struct hip_graph **result, unsigned flags)
{
    HIP_CALL;
    return flags ? fail(HIP_INVALID_VALUE) : GIVE(result, handle_add(&valid_graphs, graph_new()));
}

static enum hip_error destroy(GHashTable *valid, struct hip_graph *graph)
{
    if (!handle_remove(valid, graph))
        return fail(HIP_INVALID_VALUE);
    graph_free(graph);
    return HIP_SUCCESS;
}

HIP_API hipGraphDestroy(struct hip_graph *graph)
{
    HIP_CALL;
    return destroy(valid_graphs, graph);
}

HIP_API hipGraphExecDestroy(struct hip_graph *instance)
{
    HIP_CALL;
    return destroy(valid_instances, instance);
}

static enum hip_error copy_into(GHashTable **valid, struct hip_graph **result, const struct hip_graph *graph)
{
    struct hip_graph *sorted = result && handle_is_valid(valid_graphs, graph) ? graph_sorted(graph) : NULL;
    return sorted ? GIVE(result, handle_add(valid, sorted)) : fail(HIP_INVALID_VALUE);
}

HIP_API hipGraphInstantiate(struct hip_graph **result, const struct hip_graph *graph)
{
    HIP_CALL;
    return copy_into(&valid_instances, result, graph);
}

/* Its flags concern nodes that allocate, and devices that launch. */
HIP_ALIAS(hipGraphInstantiateWithFlags, hipGraphInstantiate);

HIP_API hipGraphClone(struct hip_graph **result, const struct hip_graph *graph)
{
    HIP_CALL;
    return copy_into(&valid_graphs, result, graph);
}

/* There is nowhere to send it. */
HIP_API hipGraphUpload(const struct hip_graph *instance, void *stream)
{
    HIP_CALL;
    return stream_of(stream)
               ? fail(handle_is_valid(valid_instances, instance) ? HIP_SUCCESS : HIP_INVALID_VALUE)
               : last_error;
}

HIP_API hipGraphExecUpdate(struct hip_graph *instance, const struct hip_graph *graph,
                           struct graph_node **culprit, int *outcome)
{
    HIP_CALL;
    enum { UPDATED = 0, SHAPE_CHANGED = 2 };
    bool is_valid = handle_is_valid(valid_instances, instance) && handle_is_valid(valid_graphs, graph);
    struct hip_graph *sorted = is_valid && culprit && outcome ? graph_sorted(graph) : NULL;
    if (!sorted)
        return fail(HIP_INVALID_VALUE);
    *culprit = NULL;
    *outcome = sorted->nodes->len == instance->nodes->len ? UPDATED : SHAPE_CHANGED;
    if (*outcome == UPDATED) {
        GPtrArray *earlier = instance->nodes;
        instance->nodes = sorted->nodes;
        sorted->nodes = earlier;
        for (unsigned i = 0; i < earlier->len; i++)
            ((struct graph_node *)instance->nodes->pdata[i])->original =
                ((struct graph_node *)earlier->pdata[i])->original;
    }
    graph_free(sorted);
    return fail(*outcome == UPDATED ? HIP_SUCCESS : HIP_GRAPH_UPDATE_FAILURE);
}

HIP_API hipGraphLaunch(const struct hip_graph *instance, void *handle)
{
    HIP_CALL;
    if (!handle_is_valid(valid_instances, instance))
        return fail(HIP_INVALID_VALUE);
    struct hip_stream *stream = stream_of(handle);
    if (stream && stream->capture)
        return lacking("in a capture");
    return stream && stream_advance(stream) ? graph_perform(instance, stream->timeline) : last_error;
}

HIP_PER_THREAD_FORM(hipStreamBeginCapture, (void *handle, unsigned mode), (handle, mode))
HIP_PER_THREAD_FORM(hipStreamEndCapture, (void *handle, struct hip_graph **result), (handle, result))
HIP_PER_THREAD_FORM(hipStreamIsCapturing, (void *handle, enum capture_status *status), (handle, status))
HIP_PER_THREAD_FORM(hipStreamGetCaptureInfo,
                    (void *handle, enum capture_status *status, unsigned long long *number),
                    (handle, status, number))
HIP_PER_THREAD_FORM(hipGraphLaunch, (const struct hip_graph *instance, void *handle), (instance, handle))
