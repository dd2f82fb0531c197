#include "sim/run/memory/caches/host.h"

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

static void exchange(struct host *host, struct host_word *word)
{
    uint32_t other;
    memory_read(host->device, word->address, &other, sizeof other);
    memory_write(host->device, word->address, &word->value, sizeof word->value);
    word->value = other;
}

/* A scalar load goes no further than GL2. */
static bool reaches_host(const struct host *host, const struct host_word *word,
                         const struct access_form *form)
{
    return !form->scalar && !cache_answers(host->system, CACHE_GL2, word->kind, form->scope);
}

void host_before_access(struct host *host, struct host_word *word, const struct access_form *form)
{
    if (form ? reaches_host(host, word, form) : g_rand_boolean(host->random))
        drain(host, word);
    if (!form)
        exchange(host, word);
    else if (reaches_host(host, word, form) || g_rand_boolean(host->random))
        refresh(host, word);
}

void host_after_access(struct host *host, struct host_word *word, const struct access_form *form)
{
    word->is_dirty |= form && form->kind != ACCESS_LOAD;
    if (!form)
        exchange(host, word);
    else if (reaches_host(host, word, form))
        drain(host, word);
}

void host_invalidate(struct host *host, enum scope scope)
{
    FOR_EACH_WORD(word, host)
        if (!cache_answers(host->system, CACHE_GL2, word->kind, scope))
            refresh(host, word);
}

void host_write_back(struct host *host, enum scope scope)
{
    FOR_EACH_WORD(word, host)
        if (!cache_answers(host->system, CACHE_GL2, word->kind, scope))
            drain(host, word);
}

void host_settle(struct host *host)
{
    FOR_EACH_WORD(word, host)
        refresh(host, word);
}
