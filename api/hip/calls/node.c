/* Adding nodes to a graph, changing them, and asking about them. */
#include "api/hip/calls/calls.h"

static bool has_all(const struct hip_graph *graph, struct graph_node *const *nodes, size_t count)
{
    bool has = handle_is_valid(valid_graphs, graph) && (nodes || count == 0);
    for (size_t i = 0; i < count && has; i++)
        has = graph_has(graph, nodes[i]);
    return has;
}

/* In this and the next, `task` is NULL after a failure. */
static enum hip_error add_node(struct graph_node **result, struct hip_graph *graph,
                               struct graph_node *const *dependencies, size_t count, struct hip_task *task)
{
    if (!task)
        return last_error;
    if (!result || !has_all(graph, dependencies, count)) {
        task_release(task);
        return fail(HIP_INVALID_VALUE);
    }
    *result = graph_add(graph, task, dependencies, count);
    return HIP_SUCCESS;
}

static enum hip_error change_node(struct graph_node *node, struct hip_task *task)
{
    if (!task)
        return last_error;
    bool suits = graph_node_is_valid(node) && node->task->kind == task->kind;
    task_release(suits ? node->task : task);
    if (suits)
        node->task = task;
    return fail(suits ? HIP_SUCCESS : HIP_INVALID_VALUE);
}

/* NULL unless `copy` is among `valid`, and has one. */
static struct graph_node *copy_of(GHashTable *valid, const struct hip_graph *copy,
                                  const struct graph_node *node)
{
    for (unsigned i = 0; node && handle_is_valid(valid, copy) && i < copy->nodes->len; i++)
        if (((struct graph_node *)copy->nodes->pdata[i])->original == node)
            return copy->nodes->pdata[i];
    return NULL;
}

#define NODE_PLACE \
    struct graph_node **result, struct hip_graph *graph, struct graph_node *const *dependencies, size_t count

/* The three calls that take a kind of node's parameters, from which `task` is made. */
#define NODE_CALLS(Kind, Suffix, task, ...)                                                                \
    HIP_API hipGraphAdd##Kind##Node##Suffix(NODE_PLACE, __VA_ARGS__)                                       \
    {                                                                                                      \
        HIP_CALL;                                                                                          \
        return add_node(result, graph, dependencies, count, task);                                         \
    }                                                                                                      \
    HIP_API hipGraph##Kind##NodeSetParams##Suffix(struct graph_node *node, __VA_ARGS__)                    \
    {                                                                                                      \
        HIP_CALL;                                                                                          \
        return change_node(node, task);                                                                    \
    }                                                                                                      \
    HIP_API hipGraphExec##Kind##NodeSetParams##Suffix(struct hip_graph *instance, struct graph_node *node, \
                                                      __VA_ARGS__)                                         \
    {                                                                                                      \
        HIP_CALL;                                                                                          \
        return change_node(copy_of(valid_instances, instance, node), task);                                \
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

static struct hip_task *task_of_kernel(const struct kernel_node *given)
{
    struct hip_task *task = NULL;
    if (!fail(given ? HIP_SUCCESS : HIP_INVALID_VALUE))
        launch_task(&task, kernel_of_host_function(given->function),
                    (struct launch_shape){given->grid, given->block, given->lds_bytes}, given->arguments,
                    given->extra);
    return task;
}

static struct hip_task *task_of_box(const struct copy_3d *given)
{
    struct hip_task *task = NULL;
    copy_3d_task(&task, given);
    return task;
}

static struct hip_task *task_of_copy(void *to, void *from, size_t size, int direction)
{
    struct hip_task *task = NULL;
    copy_task(&task, (struct box_place){to}, (struct box_place){from}, (struct box_shape){size, 1, 1},
              direction);
    return task;
}

/* hipMemsetParams */
struct fill_node {
    uint8_t *to;
    unsigned element_size;
    size_t height, pitch;
    unsigned value;
    size_t width;
};

static struct hip_task *task_of_fill(const struct fill_node *given)
{
    struct hip_task *task = NULL;
    if (!given || (given->element_size != 1 && given->element_size != 2 && given->element_size != 4))
        fail(HIP_INVALID_VALUE);
    else
        fill_task(&task, (struct box_place){given->to, given->pitch},
                  (struct box_shape){given->width, given->height, 1}, given->value, given->element_size);
    return task;
}

/* hipHostNodeParams */
struct host_node {
    void (*function)(void *data);
    void *data;
};

static struct hip_task *task_of_host(const struct host_node *given)
{
    return fail(given && given->function ? HIP_SUCCESS : HIP_INVALID_VALUE)
               ? NULL
               : task_new((struct hip_task){TASK_CALLBACK, .function = given->function, .data = given->data});
}

NODE_CALLS(Kernel, , task_of_kernel(given), const struct kernel_node *given)
NODE_CALLS(Memcpy, , task_of_box(given), const struct copy_3d *given)
NODE_CALLS(Memcpy, 1D, task_of_copy(to, from, size, direction), void *to, void *from, size_t size,
           int direction)
NODE_CALLS(Memset, , task_of_fill(given), const struct fill_node *given)
NODE_CALLS(Host, , task_of_host(given), const struct host_node *given)

HIP_API hipGraphAddEmptyNode(NODE_PLACE)
{
    HIP_CALL;
    return add_node(result, graph, dependencies, count, task_new((struct hip_task){TASK_NOTHING}));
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

HIP_API hipGraphNodeFindInClone(struct graph_node **result, const struct graph_node *node,
                                const struct hip_graph *clone)
{
    HIP_CALL;
    struct graph_node *copy = copy_of(valid_graphs, clone, node);
    return copy ? GIVE(result, copy) : fail(HIP_INVALID_VALUE);
}

HIP_API hipGraphNodeGetType(const struct graph_node *node, int *type)
{
    HIP_CALL;
    static const int types[] = {[TASK_LAUNCH] = 0,   [TASK_COPY] = 1,    [TASK_FILL] = 2,
                                [TASK_CALLBACK] = 3, [TASK_NOTHING] = 5, [TASK_FREE] = 11};
    return graph_node_is_valid(node) ? GIVE(type, types[node->task->kind]) : fail(HIP_INVALID_VALUE);
}
