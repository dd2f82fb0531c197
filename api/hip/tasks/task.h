/* A piece of work for a stream or a graph. */
#pragma once

#include "api/hip/modules.h"

enum task_kind { TASK_NOTHING, TASK_COPY, TASK_FILL, TASK_LAUNCH, TASK_CALLBACK, TASK_FREE };

/* Rows of bytes, and slices of rows. */
struct box_shape {
    size_t width, height, depth;
};

struct box_place {
    uint8_t *start;
    size_t row_pitch, slice_pitch;
};

struct launch_shape {
    struct dim3 grid, block;
    size_t lds_bytes;
    bool is_cooperative;
    struct dim3 cluster; /* Zeros leave it to the kernel. */
};

/* "4x1x1 blocks of 64x1x1". The caller frees it. */
char *launch_shape_words(const struct launch_shape *shape);

/* It is counted by references, and does not change once it is submitted. */
struct hip_task {
    enum task_kind kind;
    const char *name; /* Of the call that asked for it. */
    const struct call_site *site;
    union {
        struct {
            struct box_shape extent;
            struct box_place to, from; /* A free has only `to.start`. */
            uint32_t pattern, pattern_size;
        };
        struct {
            struct hip_kernel *kernel;
            struct launch_shape shape;
            GArray *arguments; /* struct argument */
        };
        struct {
            void (*function)(void *data);
            void (*callback)(void *stream, enum hip_error status, void *data); /* If there is no function. */
            void *stream, *data;
        };
    };
};

/* A copy of `task`, put down to the call that is under way unless it has a site. */
struct hip_task *task_new(struct hip_task task);
void task_release(struct hip_task *task);

#define GRAPH_BRANCH "a branch of a graph"

/* A task as it is performed on one stream. */
struct task_run {
    const struct hip_task *task;
    struct stream_timeline *timeline;
    const char *stream; /* "stream 2" or GRAPH_BRANCH; it lasts as long as the process. */
    bool may_overlap;   /* Work that is asked for later could run beside it. */
};

/* How far its stream has come, in cycles from the start of the process. */
uint64_t task_run_cycle(const struct task_run *run);
