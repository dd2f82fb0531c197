#include "api/hip/streams.h"

#include "api/hip/tasks/perform.h"

enum { LEGACY_STREAM = 1, PER_THREAD_STREAM = 2 };

static GHashTable *valid_streams;
static struct hip_stream *null_stream;

struct hip_stream *stream_new(const char *name, unsigned flags, int priority)
{
    struct hip_stream *stream = g_new(struct hip_stream, 1);
    *stream = (struct hip_stream){g_intern_string(name), timeline_new(runtime.order, NULL), flags, priority,
                                  .tails = g_ptr_array_new()};
    return handle_add(&valid_streams, stream);
}

bool stream_free(struct hip_stream *stream)
{
    if (!handle_is_valid(valid_streams, stream))
        return false;
    if (stream->capture)
        streams_end_capture(stream->capture);
    handle_remove(valid_streams, stream);
    host_follow(stream->timeline);
    timeline_retire(stream->timeline);
    g_ptr_array_unref(stream->tails);
    g_free(stream);
    return true;
}

struct hip_stream *stream_of(void *handle)
{
    static _Thread_local struct hip_stream *own;
    null_stream = null_stream ? null_stream : stream_new("the null stream", 0, 0);
    if ((uintptr_t)handle == PER_THREAD_STREAM || (!handle && runtime.has_per_thread_default))
        return own = own ? own : stream_new("a thread's default stream", 0, 0);
    if (!handle || (uintptr_t)handle == LEGACY_STREAM)
        return null_stream;
    if (handle_is_valid(valid_streams, handle))
        return handle;
    fail(HIP_INVALID_HANDLE);
    return NULL;
}

#define FOR_EACH_STREAM(stream)                                \
    GHashTableIter stream##_iterator;                          \
    g_hash_table_iter_init(&stream##_iterator, valid_streams); \
    for (struct hip_stream * (stream); g_hash_table_iter_next(&stream##_iterator, (void **)&(stream), NULL);)

/* The null stream waits for every blocking stream, and each of those for it. */
struct stream_timeline *stream_advance(struct hip_stream *stream)
{
    if (stream != null_stream) {
        if (!(stream->flags & STREAM_NON_BLOCKING))
            timeline_follow(stream->timeline, null_stream->timeline);
        return stream->timeline;
    }
    FOR_EACH_STREAM(other) {
        if (other->flags & STREAM_NON_BLOCKING)
            continue;
        if (other->capture) {
            stream_spoil_capture(other, HIP_CAPTURE_IMPLICIT);
            return NULL;
        }
        timeline_follow(stream->timeline, other->timeline);
    }
    return stream->timeline;
}

enum hip_error stream_spoil_capture(struct hip_stream *stream, enum hip_error error)
{
    stream->capture->is_spoilt = true;
    return fail(error);
}

void streams_end_capture(const struct stream_capture *capture)
{
    FOR_EACH_STREAM(stream)
        if (stream->capture == capture) {
            stream->capture = NULL;
            g_ptr_array_set_size(stream->tails, 0);
        }
}

struct stream_capture *capture_numbered(uint64_t number)
{
    FOR_EACH_STREAM(stream)
        if (stream->capture && stream->capture->number == number)
            return stream->capture;
    return NULL;
}

static enum hip_error submit(struct hip_stream *stream, struct hip_task *task, bool is_awaited)
{
    if (stream->capture) {
        if (stream->capture->is_spoilt)
            return fail(HIP_CAPTURE_INVALIDATED);
        struct graph_node *node =
            graph_add(stream->capture->graph, g_rc_box_acquire(task),
                      (struct graph_node *const *)stream->tails->pdata, stream->tails->len);
        g_ptr_array_set_size(stream->tails, 0);
        g_ptr_array_add(stream->tails, node);
        return HIP_SUCCESS;
    }
    if (!stream_advance(stream))
        return last_error;
    enum hip_error error = task_perform(
        &(struct task_run){task, stream->timeline, stream->name, g_hash_table_size(valid_streams) > 1});
    if (is_awaited)
        host_follow(stream->timeline);
    return error;
}

enum hip_error stream_submit(void *handle, struct hip_task *task, bool is_awaited)
{
    struct hip_stream *stream = stream_of(handle);
    enum hip_error error = stream ? submit(stream, task, is_awaited) : last_error;
    task_release(task);
    return error;
}
