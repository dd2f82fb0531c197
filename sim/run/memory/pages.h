/* A sparse array of equal blocks, each zeroed when it is first asked for. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum { RECENT_PAGES = 256 };

/* A zeroed one is empty. */
struct pages {
    GHashTable *by_number;
    struct recent_page {
        uint64_t number;
        void *page;
    } *recent; /* By the number's hash. Both are NULL until there is a page. */
};

static inline uint32_t number_hash(uint64_t number)
{
    return ((number ^ number >> 24) * UINT64_C(0x9e3779b97f4a7c15)) >> 32;
}

/* The same for a number held in a pointer. GLib's direct hash sees only the low 32. */
guint hash_of_number(gconstpointer key);

void *pages_look_up(struct pages *pages, uint64_t number);
/* Takes over a block from g_malloc, and returns it. */
void *pages_put(struct pages *pages, uint64_t number, void *page);
/* The caller frees it. NULL if there is none. */
void *pages_take(struct pages *pages, uint64_t number);
/* In no order. The caller frees the list. */
GPtrArray *pages_list(const struct pages *pages);
unsigned pages_count(const struct pages *pages);
/* `release`, which may be NULL, sees each page before it is freed. */
void pages_clear(struct pages *pages, void (*release)(void *page, void *context), void *context);

/* NULL if the page was never added. */
static inline void *pages_find(struct pages *pages, uint64_t number)
{
    if (G_UNLIKELY(!pages->recent))
        return NULL;
    const struct recent_page *recent = &pages->recent[number_hash(number) % RECENT_PAGES];
    return G_LIKELY(recent->number == number && recent->page) ? recent->page : pages_look_up(pages, number);
}

static inline void *pages_add(struct pages *pages, uint64_t number, size_t size)
{
    return pages_put(pages, number, g_malloc0(size));
}

static inline void pages_remove(struct pages *pages, uint64_t number)
{
    g_free(pages_take(pages, number));
}

static inline void *pages_get(struct pages *pages, uint64_t number, size_t size)
{
    void *page = pages_find(pages, number);
    return page ? page : pages_add(pages, number, size);
}
