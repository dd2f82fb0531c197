#include "isa/llvm/disassembly_cache.h"

#include "base/arena.h"
#include "isa/llvm/encoding_map.h"

#include <pthread.h>

/* About 30 MiB with the text. Common encodings come early, so a full cache simply stays as it is. */
enum { EDGE_LIMIT = 500 * 1000 };

struct disassembly_cache {
    pthread_mutex_t lock; /* Not GLib's, which ThreadSanitizer cannot see. */
    struct encoding_map texts;
    struct arena arena;
};

struct disassembly_cache *disassembly_cache_new(void)
{
    g_assert(target_count * 2 <= ENCODING_ROOT_LIMIT);
    struct disassembly_cache *cache = g_new0(struct disassembly_cache, 1);
    pthread_mutex_init(&cache->lock, NULL);
    cache->texts = encoding_map_new();
    return cache;
}

void disassembly_cache_free(struct disassembly_cache *cache)
{
    if (!cache)
        return;
    pthread_mutex_destroy(&cache->lock);
    encoding_map_clear(&cache->texts);
    arena_clear(&cache->arena);
    g_free(cache);
}

static uint32_t root_of(const struct machine_code *code)
{
    return (code->target - targets) * 2 + code->wave64 + 1;
}

const char *disassembly_cache_find(struct disassembly_cache *cache, struct machine_code *code)
{
    pthread_mutex_lock(&cache->lock);
    const struct encoding_edge *edge =
        encoding_map_find(&cache->texts, root_of(code), code->bytes, code->size);
    const char *text = edge ? edge->value : NULL;
    if (edge)
        code->size = edge->size * WORD_SIZE;
    pthread_mutex_unlock(&cache->lock);
    return text;
}

void disassembly_cache_add(struct disassembly_cache *cache, const struct machine_code *code, const char *text)
{
    pthread_mutex_lock(&cache->lock);
    if (cache->texts.edge_count < EDGE_LIMIT)
        encoding_map_add(&cache->texts, root_of(code), code->bytes, code->size,
                         arena_string(&cache->arena, text, strlen(text)));
    pthread_mutex_unlock(&cache->lock);
}
