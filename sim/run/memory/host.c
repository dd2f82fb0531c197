#include "sim/run/memory/host.h"

#define FOR_EACH_WORD(word, host)                                             \
    for (struct host_word * (word) = (struct host_word *)(host)->words->data, \
                            *end = (word) + (host)->words->len;               \
         (word) < end; (word)++)

struct host_word *host_word_at(const struct host *host, const struct access_footprint *footprint)
{
    if (host && footprint->count > 0)
        FOR_EACH_WORD(word, host)
            if (footprint->extents[0].start - word->address < sizeof word->value)
                return word;
    return NULL;
}

static void drain(struct host *host, struct host_word *word)
{
    if (word->is_dirty)
        memory_read(host->device, word->address, &word->value, sizeof word->value);
    word->is_dirty = false;
}

static void refresh(struct host *host, const struct host_word *word)
{
    if (!word->is_dirty)
        memory_write(host->device, word->address, &word->value, sizeof word->value);
}

void host_before_device(struct host *host, struct host_word *word, enum scope scope)
{
    bool is_far = !cache_serves(CACHE_GL2, word->kind, scope);
    if (is_far)
        drain(host, word);
    if (is_far || g_rand_boolean(host->random))
        refresh(host, word);
}

void host_after_device(struct host *host, struct host_word *word, enum scope scope, bool wrote)
{
    word->is_dirty |= wrote;
    if (!cache_serves(CACHE_GL2, word->kind, scope))
        drain(host, word);
}

void host_leave(struct host *host, struct host_word *word)
{
    uint32_t other;
    memory_read(host->device, word->address, &other, sizeof other);
    memory_write(host->device, word->address, &word->value, sizeof word->value);
    word->value = other;
}

void host_enter(struct host *host, struct host_word *word)
{
    if (g_rand_boolean(host->random))
        drain(host, word);
    host_leave(host, word);
}

void host_invalidate(struct host *host, enum scope scope)
{
    FOR_EACH_WORD(word, host)
        if (cache_is_maintained(CACHE_GL2, word->kind, scope))
            refresh(host, word);
}

void host_write_back(struct host *host, enum scope scope)
{
    FOR_EACH_WORD(word, host)
        if (cache_is_maintained(CACHE_GL2, word->kind, scope))
            drain(host, word);
}

void host_settle(struct host *host)
{
    FOR_EACH_WORD(word, host)
        refresh(host, word);
}
