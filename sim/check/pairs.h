/* Hash tables whose keys are two 32-bit numbers. */
#pragma once

#include <glib.h>
#include <stdint.h>

static inline void *pair_key(uint32_t high, uint32_t low)
{
    G_STATIC_ASSERT(sizeof(void *) >= sizeof(uint64_t));
    return GSIZE_TO_POINTER((uint64_t)high << 32 | low);
}

static inline guint pair_hash(const void *key)
{
    return GPOINTER_TO_SIZE(key) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
}

/* `free_value` may be NULL. */
static inline GHashTable *pair_table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(pair_hash, NULL, NULL, free_value);
}
