#include "isa/parser/mnemonic_cache.h"

#include "isa/parser/forms.h"

#include <pthread.h>

struct mnemonic_cache {
    pthread_mutex_t lock;
    struct arena arena;
    GHashTable *by_target[]; /* From names, which mnemonic_resolve gives at one address each. */
};

struct mnemonic_cache *mnemonic_cache_new(void)
{
    return g_malloc0(sizeof(struct mnemonic_cache) + target_count * sizeof(GHashTable *));
}

void mnemonic_cache_free(struct mnemonic_cache *cache)
{
    for (unsigned i = 0; i < target_count; i++)
        g_clear_pointer(&cache->by_target[i], g_hash_table_unref);
    arena_clear(&cache->arena);
    g_free(cache);
}

struct mnemonic *mnemonic_cache_load(struct mnemonic_cache *cache, const struct target *target,
                                     const char *name)
{
    pthread_mutex_lock(&cache->lock);
    GHashTable **loaded = &cache->by_target[target - targets];
    *loaded = *loaded ? *loaded : g_hash_table_new(NULL, NULL);
    struct mnemonic *mnemonic = g_hash_table_lookup(*loaded, name);
    if (!mnemonic)
        g_hash_table_insert(*loaded, (char *)name, mnemonic = mnemonic_load(target, name, &cache->arena));
    pthread_mutex_unlock(&cache->lock);
    return mnemonic;
}
