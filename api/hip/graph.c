#include "api/hip/graph.h"

#include "api/hip/tasks/perform.h"

static GHashTable *valid_nodes;

static void node_free(void *element)
{
    struct graph_node *node = element;
    handle_remove(valid_nodes, node);
    task_release(node->task);
    g_ptr_array_unref(node->dependencies);
    g_free(node);
}

struct hip_graph *graph_new(void)
{
    struct hip_graph *graph = g_new(struct hip_graph, 1);
    graph->nodes = g_ptr_array_new_with_free_func(node_free);
    return graph;
}

void graph_free(struct hip_graph *graph)
{
    g_ptr_array_unref(graph->nodes);
    g_free(graph);
}

bool graph_node_is_valid(const struct graph_node *node)
{
    return handle_is_valid(valid_nodes, node);
}

bool graph_has(const struct hip_graph *graph, const struct graph_node *node)
{
    return graph_node_is_valid(node) && node->index < graph->nodes->len &&
           graph->nodes->pdata[node->index] == node;
}

struct graph_node *graph_add(struct hip_graph *graph, struct hip_task *task,
                             struct graph_node *const *dependencies, size_t count)
{
    struct graph_node *node = g_new(struct graph_node, 1);
    *node = (struct graph_node){task, g_ptr_array_new(), graph->nodes->len};
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(node->dependencies, dependencies[i]);
    g_ptr_array_add(graph->nodes, node);
    return handle_add(&valid_nodes, node);
}

/* False if something that the node depends on has no copy yet. */
static bool copy_node(struct hip_graph *sorted, const struct graph_node *node, struct graph_node **copies)
{
    g_autoptr(GPtrArray) dependencies = g_ptr_array_new();
    for (unsigned i = 0; i < node->dependencies->len; i++) {
        struct graph_node *copy = copies[((const struct graph_node *)node->dependencies->pdata[i])->index];
        if (!copy)
            return false;
        g_ptr_array_add(dependencies, copy);
    }
    copies[node->index] = graph_add(sorted, g_rc_box_acquire(node->task),
                                    (struct graph_node *const *)dependencies->pdata, dependencies->len);
    copies[node->index]->original = node;
    return true;
}

/* Nodes are nearly always added in order, and then one pass does. */
struct hip_graph *graph_sorted(const struct hip_graph *graph)
{
    struct hip_graph *sorted = graph_new();
    g_autofree struct graph_node **copies = g_new0(struct graph_node *, graph->nodes->len);
    for (bool has_grown = true; has_grown && sorted->nodes->len < graph->nodes->len;) {
        has_grown = false;
        for (unsigned i = 0; i < graph->nodes->len; i++)
            has_grown |= !copies[i] && copy_node(sorted, graph->nodes->pdata[i], copies);
    }
    if (sorted->nodes->len < graph->nodes->len)
        g_clear_pointer(&sorted, graph_free);
    return sorted;
}

enum hip_error graph_perform(const struct hip_graph *graph, struct stream_timeline *timeline)
{
    g_autoptr(GPtrArray) ends = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GArray) start = timeline_now(timeline);
    enum hip_error error = HIP_SUCCESS;
    for (unsigned i = 0; i < graph->nodes->len && !error; i++) {
        const struct graph_node *node = graph->nodes->pdata[i];
        struct graph_node **dependencies = (struct graph_node **)node->dependencies->pdata;
        struct stream_timeline *branch = timeline_new(
            runtime.order, node->dependencies->len ? ends->pdata[dependencies[0]->index] : start);
        for (unsigned k = 1; k < node->dependencies->len; k++)
            timeline_wait(branch, ends->pdata[dependencies[k]->index]);
        error = task_perform(&(struct task_run){node->task, branch, GRAPH_BRANCH, true});
        g_ptr_array_add(ends, timeline_now(branch));
        timeline_retire(branch);
        timeline_wait(timeline, ends->pdata[i]);
    }
    return error;
}
