/* Streams, and the graphs that they capture. */
#pragma once

#include "api/hip/graph.h"

enum { STREAM_NON_BLOCKING = 1 };

struct stream_capture {
    uint64_t number;
    struct hip_graph *graph;
    struct hip_stream *origin;
    bool is_spoilt;
};

struct hip_stream {
    const char *name;
    struct stream_timeline *timeline;
    unsigned flags;
    int priority;
    struct stream_capture *capture; /* NULL unless it is capturing. */
    GPtrArray *tails;               /* The nodes that its next one depends on. */
};

struct hip_stream *stream_new(const char *name, unsigned flags, int priority);
/* The host waits for its work first, as in HIP's own runtime. False if it is no stream. */
bool stream_free(struct hip_stream *stream);
/* The stream that a program's handle stands for. NULL after `fail`. */
struct hip_stream *stream_of(void *handle);
/* Its timeline, once that has waited for what the null stream's rules make it. NULL after `fail`. */
struct stream_timeline *stream_advance(struct hip_stream *stream);
/* Something was asked that a capture does not permit. */
enum hip_error stream_spoil_capture(struct hip_stream *stream, enum hip_error error);
/* Every stream that is part of the capture goes back to performing its tasks. */
void streams_end_capture(const struct stream_capture *capture);
/* NULL if it has ended. */
struct stream_capture *capture_numbered(uint64_t number);

/* Performs or captures the task, which it takes over. With `is_awaited`, the host then waits for the stream.
 */
enum hip_error stream_submit(void *handle, struct hip_task *task, bool is_awaited);
