/* Those of HIP's functions that other files here build on, and the tasks that a graph's nodes share with
 * them. */
#pragma once

#include "api/hip/reports.h"
#include "api/hip/streams.h"

struct hip_event;

extern GHashTable *valid_graphs, *valid_instances;

/* hipPitchedPtr */
struct pitched_pointer {
    uint8_t *start;
    size_t pitch, width, height;
};

/* hipMemcpy3DParms */
struct copy_3d {
    struct copy_3d_side {
        void *array;
        size_t x, y, z;
        struct pitched_pointer memory;
    } from, to;
    struct box_shape extent;
    int direction;
};

/* Each gives a new task, or fails. */
enum hip_error copy_task(struct hip_task **task, struct box_place to, struct box_place from,
                         struct box_shape extent, int direction);
enum hip_error copy_3d_task(struct hip_task **task, const struct copy_3d *copy);
/* The width is in elements. */
enum hip_error fill_task(struct hip_task **task, struct box_place to, struct box_shape extent,
                         uint32_t pattern, unsigned pattern_size);
/* The arguments are given one by one, or as one block in `extra`. `kernel` is NULL after a failure. */
enum hip_error launch_task(struct hip_task **task, struct hip_kernel *kernel, struct launch_shape shape,
                           void **arguments, void **extra);

HIP_API hipEventRecord(struct hip_event *event, void *stream);
HIP_API hipMallocAsync(void **result, size_t size, void *stream);
HIP_API hipDeviceSynchronize(void);
HIP_API hipSetDevice(int device);
HIP_API hipGetDevice(int *device);
HIP_API hipStreamSynchronize(void *stream);
