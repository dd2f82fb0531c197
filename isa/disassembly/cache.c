#include "isa/disassembly/cache.h"

#include "base/arena.h"
#include "isa/disassembly/encoding_map.h"

#include <pthread.h>

/* For each map: about 30 MiB with what it points at. Common encodings come early, so a full one stays as it
 * is. */
enum { EDGE_LIMIT = 500 * 1000 };
/* Learning a template takes about six questions, which a rare pattern would not repay. */
enum { QUESTIONS_BEFORE_TEMPLATE = 4 };

struct known_pattern {
    struct text_template *template; /* Or NULL. Never changed once it is set. */
    unsigned questions;
};

struct disassembly_cache {
    pthread_mutex_t lock;         /* Not GLib's, which ThreadSanitizer cannot see. */
    struct encoding_map patterns; /* struct known_pattern */
    struct encoding_map texts;    /* Of what no template covered. */
    GPtrArray *templates;
    struct arena arena;
};

struct disassembly_cache *disassembly_cache_new(void)
{
    g_assert(target_count * 2 <= ENCODING_ROOT_LIMIT);
    struct disassembly_cache cache = {PTHREAD_MUTEX_INITIALIZER, encoding_map_new(), encoding_map_new(),
                                      g_ptr_array_new_with_free_func(g_free)};
    return g_memdup2(&cache, sizeof cache);
}

void disassembly_cache_free(struct disassembly_cache *cache)
{
    if (!cache)
        return;
    encoding_map_clear(&cache->patterns);
    encoding_map_clear(&cache->texts);
    g_ptr_array_unref(cache->templates);
    arena_clear(&cache->arena);
    g_free(cache);
}

static uint32_t root_of(const struct machine_code *code)
{
    return (code->target - targets) * 2 + code->wave64 + 1;
}

static bool recall(struct disassembly_cache *cache, struct machine_code *code,
                   const struct encoding_pattern *pattern, char text[LONGEST_DISASSEMBLY])
{
    const struct encoding_edge *edge =
        encoding_map_find(&cache->patterns, root_of(code), pattern->bytes, code->size);
    const struct known_pattern *known = edge ? edge->value : NULL;
    if (!known || !known->template || !text_template_fill(known->template, pattern, text)) {
        edge = encoding_map_find(&cache->texts, root_of(code), code->bytes, code->size);
        if (!edge)
            return false;
        g_strlcpy(text, edge->value, LONGEST_DISASSEMBLY);
    }
    code->size = (size_t)edge->size * WORD_SIZE;
    return true;
}

/* Returns the pattern's record if it is now time to learn its template. */
static struct known_pattern *note_answer(struct disassembly_cache *cache, const struct machine_code *code,
                                         const struct encoding_pattern *pattern, const char *text)
{
    if (cache->texts.edge_count < EDGE_LIMIT)
        encoding_map_add(&cache->texts, root_of(code), code->bytes, code->size,
                         arena_strdup(&cache->arena, text));
    const struct encoding_edge *edge =
        encoding_map_find(&cache->patterns, root_of(code), pattern->bytes, code->size);
    if (!edge && pattern->field_count && cache->patterns.edge_count < EDGE_LIMIT)
        edge = encoding_map_add(&cache->patterns, root_of(code), pattern->bytes, code->size,
                                ARENA_NEW(&cache->arena, struct known_pattern, 1));
    struct known_pattern *known = edge && (size_t)edge->size * WORD_SIZE == code->size ? edge->value : NULL;
    return known && ++known->questions == QUESTIONS_BEFORE_TEMPLATE ? known : NULL;
}

bool disassembly_cache_get(struct disassembly_cache *cache, struct machine_code *code,
                           disassembly_source source, void *context, char text[LONGEST_DISASSEMBLY])
{
    struct encoding_pattern pattern;
    encoding_pattern_find(code, &pattern);
    pthread_mutex_lock(&cache->lock);
    bool is_known = recall(cache, code, &pattern, text);
    pthread_mutex_unlock(&cache->lock);
    if (is_known)
        return true;

    const char *answer = source(context, code);
    if (!answer)
        return false;
    g_strlcpy(text, answer, LONGEST_DISASSEMBLY);
    pthread_mutex_lock(&cache->lock);
    struct known_pattern *due = note_answer(cache, code, &pattern, text);
    pthread_mutex_unlock(&cache->lock);
    if (due) {
        struct text_template *template = text_template_learn(code, text, source, context);
        pthread_mutex_lock(&cache->lock);
        g_ptr_array_add(cache->templates, due->template = template);
        pthread_mutex_unlock(&cache->lock);
    }
    return true;
}
