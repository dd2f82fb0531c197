#include "sim/run/memory/pages.h"

guint hash_of_number(gconstpointer key)
{
    return number_hash(GPOINTER_TO_SIZE(key));
}

static void *remember(struct pages *pages, uint64_t number, void *page)
{
    unsigned slot = number_hash(number) % RECENT_PAGES;
    pages->recent[slot].number = number;
    pages->recent[slot].page = page;
    return page;
}

void *pages_look_up(struct pages *pages, uint64_t number)
{
    if (!pages->by_number)
        return NULL;
    return remember(pages, number, g_hash_table_lookup(pages->by_number, GSIZE_TO_POINTER(number)));
}

void *pages_add(struct pages *pages, uint64_t number, size_t size)
{
    if (!pages->by_number)
        pages->by_number = g_hash_table_new_full(hash_of_number, NULL, NULL, g_free);
    void *page = g_malloc0(size);
    g_hash_table_insert(pages->by_number, GSIZE_TO_POINTER(number), page);
    return remember(pages, number, page);
}

unsigned pages_count(const struct pages *pages)
{
    return pages->by_number ? g_hash_table_size(pages->by_number) : 0;
}

void pages_clear(struct pages *pages, void (*release)(void *page, void *context), void *context)
{
    if (!pages->by_number)
        return;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, pages->by_number);
    for (void *page; release && g_hash_table_iter_next(&iterator, NULL, &page);)
        release(page, context);
    g_hash_table_unref(pages->by_number);
    *pages = (struct pages){0};
}
