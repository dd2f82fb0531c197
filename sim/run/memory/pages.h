/* A sparse array of equal blocks, each zeroed when it is first asked for. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum { RECENT_PAGES = 64 };

/* A zeroed one is empty. */
struct pages {
    GHashTable *by_number;
    struct {
        uint64_t number;
        void *page;
    } recent[RECENT_PAGES];
};

static inline uint32_t number_hash(uint64_t number)
{
    return ((number ^ number >> 24) * UINT64_C(0x9e3779b97f4a7c15)) >> 32;
}

/* The same for a number held in a pointer. GLib's direct hash sees only the low 32. */
guint hash_of_number(gconstpointer key);

void *pages_look_up(struct pages *pages, uint64_t number);
void *pages_add(struct pages *pages, uint64_t number, size_t size);
void pages_remove(struct pages *pages, uint64_t number);
/* In no order. The caller frees the list. */
GPtrArray *pages_list(const struct pages *pages);
unsigned pages_count(const struct pages *pages);
/* `release`, which may be NULL, sees each page before it is freed. */
void pages_clear(struct pages *pages, void (*release)(void *page, void *context), void *context);

/* NULL if the page was never added. */
static inline void *pages_find(struct pages *pages, uint64_t number)
{
    unsigned slot = number_hash(number) % RECENT_PAGES;
    if (G_LIKELY(pages->recent[slot].number == number && pages->recent[slot].page))
        return pages->recent[slot].page;
    return pages_look_up(pages, number);
}

static inline void *pages_get(struct pages *pages, uint64_t number, size_t size)
{
    void *page = pages_find(pages, number);
    return page ? page : pages_add(pages, number, size);
}
