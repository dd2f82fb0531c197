/* What a launch file does with memory after its last launch. */
#pragma once

#include "sim/launch_file/reader.h"
#include "sim/run/launch/arguments.h"
#include "sim/run/launch/expectation.h"

struct wanted_result {
    char *name;
    const struct named_memory *memory;
    struct number_array form;     /* The type and shape to take it as. */
    char *path;                   /* To save it at; or NULL. */
    uint64_t printed;             /* How many of its elements. */
    struct number_array expected; /* It has no dimensions if nothing is expected. */
    double absolute, relative;
};

/* The result is to be cleared either way. */
bool result_read(struct launch_reader *reader, const cJSON *object, struct wanted_result *result);
void result_clear(struct wanted_result *result);

/* NULL if all that is expected of it agrees. The caller frees it. */
char *result_differences(const struct wanted_result *result, struct memory_reader memory);
/* Saves, prints and compares it. A finding stands in the launch file, at `path`. */
void result_deliver(const struct wanted_result *result, const struct launch *last, const char *path,
                    GString *printed, GPtrArray *findings, struct problems *problems);
