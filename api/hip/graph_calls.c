/* Capturing, building and launching graphs. */
#include "api/hip/calls.h"

enum capture_status { CAPTURE_NONE, CAPTURE_ACTIVE, CAPTURE_SPOILT };
enum { CAPTURE_MODES = 3 };

static GHashTable *valid_graphs, *valid_instances;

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

/* Where a new node is to go. */
struct node_place {
    struct graph_node **result;
    struct hip_graph *graph;
    struct graph_node *const *dependencies;
    size_t count;
};

static bool has_all(const struct hip_graph *graph, struct graph_node *const *nodes, size_t count)
{
    bool has = handle_is_valid(valid_graphs, graph) && (nodes || count == 0);
    for (size_t i = 0; i < count && has; i++)
        has = graph_has(graph, nodes[i]);
    return has;
}

/* `task` is NULL after a failure. */
static enum hip_error add_node(struct node_place place, struct hip_task *task)
{
    if (!task)
        return last_error;
    if (!place.result || !has_all(place.graph, place.dependencies, place.count)) {
        task_release(task);
        return fail(HIP_INVALID_VALUE);
    }
    *place.result = graph_add(place.graph, task, place.dependencies, place.count);
    return HIP_SUCCESS;
}

#define NODE_PARAMETERS \
    struct graph_node **result, struct hip_graph *graph, struct graph_node *const *dependencies, size_t count
#define NODE_PLACE ((struct node_place){result, graph, dependencies, count})

HIP_API hipGraphAddEmptyNode(NODE_PARAMETERS)
{
    HIP_CALL;
    return add_node(NODE_PLACE, task_new((struct hip_task){TASK_NOTHING}));
}

/* hipKernelNodeParams */
struct kernel_node {
    struct dim3 block;
    void **extra;
    const void *function;
    struct dim3 grid;
    void **arguments;
    unsigned lds_bytes;
};

HIP_API hipGraphAddKernelNode(NODE_PARAMETERS, const struct kernel_node *node)
{
    HIP_CALL;
    struct hip_task *task = NULL;
    if (!node)
        return fail(HIP_INVALID_VALUE);
    launch_task(&task, kernel_of_host_function(node->function),
                (struct launch_shape){node->grid, node->block, node->lds_bytes}, node->arguments,
                node->extra);
    return add_node(NODE_PLACE, task);
}

HIP_API hipGraphAddMemcpyNode(NODE_PARAMETERS, const struct copy_3d *copy)
{
    HIP_CALL;
    struct hip_task *task = NULL;
    copy_3d_task(&task, copy);
    return add_node(NODE_PLACE, task);
}

HIP_API hipGraphAddMemcpyNode1D(NODE_PARAMETERS, void *to, void *from, size_t size, int direction)
{
    HIP_CALL;
    struct hip_task *task = NULL;
    copy_task(&task, (struct box_place){to}, (struct box_place){from}, (struct box_shape){size, 1, 1},
              direction);
    return add_node(NODE_PLACE, task);
}

/* hipMemsetParams */
struct fill_node {
    uint8_t *to;
    unsigned element_size;
    size_t height, pitch;
    unsigned value;
    size_t width;
};

HIP_API hipGraphAddMemsetNode(NODE_PARAMETERS, const struct fill_node *node)
{
    HIP_CALL;
    struct hip_task *task = NULL;
    if (!node || (node->element_size != 1 && node->element_size != 2 && node->element_size != 4))
        return fail(HIP_INVALID_VALUE);
    fill_task(&task, (struct box_place){node->to, node->pitch},
              (struct box_shape){node->width, node->height, 1}, node->value, node->element_size);
    return add_node(NODE_PLACE, task);
}

/* hipHostNodeParams */
struct host_node {
    void (*function)(void *data);
    void *data;
};

HIP_API hipGraphAddHostNode(NODE_PARAMETERS, const struct host_node *node)
{
    HIP_CALL;
    if (!node || !node->function)
        return fail(HIP_INVALID_VALUE);
    return add_node(NODE_PLACE, task_new((struct hip_task){TASK_CALLBACK, .function = node->function,
                                                           .data = node->data}));
}

HIP_API hipGraphAddDependencies(struct hip_graph *graph, struct graph_node *const *from,
                                struct graph_node *const *to, size_t count)
{
    HIP_CALL;
    if (!has_all(graph, from, count) || !has_all(graph, to, count))
        return fail(HIP_INVALID_VALUE);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(to[i]->dependencies, from[i]);
    return HIP_SUCCESS;
}

HIP_API hipGraphGetNodes(const struct hip_graph *graph, struct graph_node **nodes, size_t *count)
{
    HIP_CALL;
    if (!count || !handle_is_valid(valid_graphs, graph))
        return fail(HIP_INVALID_VALUE);
    for (size_t i = 0; nodes && i < *count; i++)
        nodes[i] = i < graph->nodes->len ? graph->nodes->pdata[i] : NULL;
    *count = nodes ? MIN(*count, graph->nodes->len) : graph->nodes->len;
    return HIP_SUCCESS;
}

HIP_API hipGraphInstantiate(struct hip_graph **result, const struct hip_graph *graph)
{
    HIP_CALL;
    struct hip_graph *sorted = result && handle_is_valid(valid_graphs, graph) ? graph_sorted(graph) : NULL;
    return sorted ? GIVE(result, handle_add(&valid_instances, sorted)) : fail(HIP_INVALID_VALUE);
}

/* Its flags concern nodes that allocate, and devices that launch. */
HIP_ALIAS(hipGraphInstantiateWithFlags, hipGraphInstantiate);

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
HIP_PER_THREAD_FORM(hipGraphLaunch, (const struct hip_graph *instance, void *handle), (instance, handle))
