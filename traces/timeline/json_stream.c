#include "traces/timeline/json_stream.h"

#include <string.h>

/* Enough to see any token, and any number, whole. */
enum { LOOKAHEAD = 1 << 10, BLOCK_SIZE = 1 << 18 };

void json_stream_clear(struct json_stream *stream)
{
    g_clear_pointer(&stream->buffer, g_free);
}

static uint32_t count_lines(const char *text, size_t size)
{
    uint32_t count = 0;
    for (const char *at = text; size && (at = memchr(at, '\n', size - (at - text))); at++)
        count++;
    return count;
}

/* Drops what has been read, and at least doubles what is left. */
static void read_more(struct json_stream *stream)
{
    size_t left = stream->size - stream->next;
    stream->lines_dropped += count_lines(stream->buffer, stream->next);
    stream->capacity = MAX(stream->capacity, MAX(2 * left, BLOCK_SIZE));
    stream->buffer = g_realloc(stream->buffer, stream->capacity);
    memmove(stream->buffer, stream->buffer + stream->next, left);
    stream->next = 0;
    stream->size = left + fread(stream->buffer + left, 1, stream->capacity - left, stream->file);
    stream->at_end = stream->size < stream->capacity;
}

static void skip_space(struct json_stream *stream)
{
    for (;; stream->next++) {
        if (!stream->at_end && stream->size - stream->next < LOOKAHEAD)
            read_more(stream);
        if (stream->next == stream->size || !g_ascii_isspace(stream->buffer[stream->next]))
            return;
    }
}

bool json_stream_take(struct json_stream *stream, const char *token)
{
    skip_space(stream);
    size_t length = strlen(token);
    if (stream->size - stream->next < length || memcmp(stream->buffer + stream->next, token, length) != 0)
        return false;
    stream->next += length;
    return true;
}

cJSON *json_stream_value(struct json_stream *stream)
{
    skip_space(stream);
    for (;;) {
        const char *end;
        size_t left = stream->size - stream->next;
        cJSON *value = cJSON_ParseWithLengthOpts(stream->buffer + stream->next, left, &end, false);
        if (value)
            stream->next = end - stream->buffer;
        if (value || stream->at_end || left >= JSON_VALUE_LIMIT)
            return value;
        read_more(stream);
    }
}

bool json_stream_is_done(struct json_stream *stream)
{
    skip_space(stream);
    return stream->next == stream->size;
}

uint32_t json_stream_line(const struct json_stream *stream)
{
    return 1 + stream->lines_dropped + count_lines(stream->buffer, stream->next);
}

bool json_stream_is_on_last_line(const struct json_stream *stream)
{
    size_t left = stream->size - stream->next;
    return stream->at_end && (left == 0 || count_lines(stream->buffer + stream->next, left - 1) == 0);
}
