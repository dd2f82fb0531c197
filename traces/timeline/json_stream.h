/* Reads a JSON document of any size, one value at a time. The caller steps over the punctuation of the outer
 * containers, and cJSON parses what stands between. */
#pragma once

#include <cJSON.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { JSON_VALUE_LIMIT = 8 << 20 };

/* Start with a zeroed one whose `file` is set. */
struct json_stream {
    FILE *file;
    char *buffer;
    size_t next, size, capacity;
    uint32_t lines_dropped;
    bool at_end; /* The buffer holds the last of the file. */
};

void json_stream_clear(struct json_stream *stream);

/* Steps over `token` if that comes next. */
bool json_stream_take(struct json_stream *stream, const char *token);
/* The next value, to delete; NULL if it is malformed or longer than JSON_VALUE_LIMIT. */
cJSON *json_stream_value(struct json_stream *stream);
/* Whether only white space is left. */
bool json_stream_is_done(struct json_stream *stream);

/* For messages: the line that reading has reached, and whether the file ends within it. */
uint32_t json_stream_line(const struct json_stream *stream);
bool json_stream_is_on_last_line(const struct json_stream *stream);
