#include "api/hip/graph.h"

#include "api/hip/host_guard.h"
#include "api/hip/kernel_runs.h"
#include "api/hip/transfers.h"
#include "sim/process/journal.h"

#include <unistd.h>

static enum hip_error perform_by_kind(const struct task_run *run)
{
    const struct hip_task *task = run->task;
    host_guard_lift();
    enum hip_error error = HIP_SUCCESS;
    switch (task->kind) {
    case TASK_NOTHING:
        break;
    case TASK_LAUNCH:
        kernel_perform(run);
        break;
    case TASK_CALLBACK:
        /* A callback may tell the host that what came before it is done. */
        host_follow(run->timeline);
        if (task->function)
            task->function(task->data);
        else
            task->callback(task->stream, HIP_SUCCESS, task->data);
        break;
    default:
        error = transfer_perform(run);
    }
    host_guard_end_task(run);
    return error;
}

static uint64_t cycle_of(const struct stream_timeline *timeline)
{
    return timeline_nanoseconds(timeline) * device_machine()->clock_mhz / 1000;
}

enum hip_error task_perform(const struct task_run *run)
{
    if (runtime.failure)
        return fail(runtime.failure);
    timeline_begin_task(run->timeline);
    if (!runtime.settings.trace)
        return perform_by_kind(run);
    bool is_launch = run->task->kind == TASK_LAUNCH, had_traced = runtime.has_traced;
    struct timed_task timed = {getpid(), run->stream,
                               is_launch ? run->task->kernel->function->title : run->task->name,
                               cycle_of(run->timeline), .is_launch = is_launch};
    enum hip_error error = perform_by_kind(run);
    timed.end = cycle_of(run->timeline);
    timed.is_traced = is_launch && runtime.has_traced && !had_traced;
    if (timed.end > timed.start)
        require_journal(journal_add_task(runtime.journal, &timed));
    return error;
}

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
        error = task_perform(&(struct task_run){node->task, branch, "a branch of a graph", true});
        g_ptr_array_add(ends, timeline_now(branch));
        timeline_retire(branch);
        timeline_wait(timeline, ends->pdata[i]);
    }
    return error;
}
