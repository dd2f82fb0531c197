/* Graphs of tasks. */
#pragma once

#include "api/hip/tasks/task.h"

struct graph_node {
    struct hip_task *task;
    GPtrArray *dependencies;           /* struct graph_node */
    unsigned index;                    /* In its graph. */
    const struct graph_node *original; /* That it is a copy of, which may be gone; or NULL. */
};

struct hip_graph {
    GPtrArray *nodes;
};

struct hip_graph *graph_new(void);
void graph_free(struct hip_graph *graph);
bool graph_node_is_valid(const struct graph_node *node);
bool graph_has(const struct hip_graph *graph, const struct graph_node *node);
/* Takes over the task. */
struct graph_node *graph_add(struct hip_graph *graph, struct hip_task *task,
                             struct graph_node *const *dependencies, size_t count);
/* A copy in which each node comes after those that it depends on. NULL if they go in a circle. */
struct hip_graph *graph_sorted(const struct hip_graph *graph);
/* Of a sorted graph. Its branches are as unordered as streams are. */
enum hip_error graph_perform(const struct hip_graph *graph, struct stream_timeline *timeline);
