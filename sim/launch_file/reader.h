/* The state of reading a launch file, and the checks that every part of it makes. */
#pragma once

#include "base/json.h"
#include "sim/launch_file/array.h"

/* A buffer or a device variable. */
struct named_memory {
    uint64_t address;
    struct number_array contents; /* Before the first launch. */
};

struct launch_reader {
    const char *path;
    struct problems *problems;
    GHashTable *memories; /* struct named_memory, by name. */
    char *where;          /* "buffer x", for complaints; may be NULL. */
};

G_GNUC_PRINTF(2, 3) void launch_reader_enter(struct launch_reader *reader, const char *format, ...);
/* Returns false. */
G_GNUC_PRINTF(2, 3) bool launch_reader_fail(struct launch_reader *reader, const char *format, ...);

/* Whether it is an object with no key twice, and none but `keys`, which end with NULL or are NULL for any. */
bool launch_reader_check_keys(struct launch_reader *reader, const cJSON *object, const char *const *keys);

/* These leave the result as it is if there is no such member. A count may be a string, as "0x10" must be. */
bool launch_reader_count(struct launch_reader *reader, const cJSON *value, uint64_t most, uint64_t *count);
bool launch_reader_real(struct launch_reader *reader, const cJSON *value, double *real);
bool launch_reader_type(struct launch_reader *reader, const cJSON *value, enum type *type);
/* Relative to the launch file's folder. The caller frees it. */
bool launch_reader_path(struct launch_reader *reader, const cJSON *value, char **path);
/* NULL, after a complaint, if there is none of that name. */
struct named_memory *launch_reader_memory(struct launch_reader *reader, struct span name);
