/* The bytes of a workgroup's LDS or of a wave's scratch memory. They grow as they are reached. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

/* A zeroed one is empty. Release `bytes` with g_free. */
struct flat_store {
    uint8_t *bytes;
    size_t size;
};

/* Makes the first `size` bytes exist, and returns how many were added. */
static inline size_t flat_store_reach(struct flat_store *store, size_t size)
{
    if (G_LIKELY(size <= store->size))
        return 0;
    size_t added = MAX(size, store->size * 2) - store->size;
    store->bytes = g_realloc(store->bytes, store->size + added);
    memset(store->bytes + store->size, 0, added);
    store->size += added;
    return added;
}
