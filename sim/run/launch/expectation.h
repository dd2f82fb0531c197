/* How a launch must leave memory, in a form that any engine can test. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct memory_reader {
    void (*read)(void *context, uint64_t address, void *bytes, size_t size);
    void *context;
};

struct expected_memory {
    /* Says how memory differs, in words that the caller frees, or gives NULL. It is NULL itself if nothing is
     * expected. */
    char *(*differences)(const void *context, struct memory_reader memory);
    const void *context;
};
