/* Little-endian numbers in untrusted bytes. */
#pragma once

#include "base/text.h"

#include <stdint.h>

static inline uint64_t little_endian(const void *bytes, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return GUINT64_FROM_LE(value);
}

static inline void little_endian_store(void *bytes, size_t size, uint64_t value)
{
    value = GUINT64_TO_LE(value);
    memcpy(bytes, &value, size);
}

/* Whether `size` bytes at `offset` lie within `total`, with no overflow. */
static inline bool range_fits(uint64_t offset, uint64_t size, uint64_t total)
{
    return offset <= total && size <= total - offset;
}

static inline bool has_magic(struct span bytes, const char *magic)
{
    return bytes.length >= strlen(magic) && memcmp(bytes.start, magic, strlen(magic)) == 0;
}
