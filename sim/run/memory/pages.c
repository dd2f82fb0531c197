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

void pages_remove(struct pages *pages, uint64_t number)
{
    if (pages->by_number)
        g_hash_table_remove(pages->by_number, GSIZE_TO_POINTER(number));
    remember(pages, number, NULL);
}

GPtrArray *pages_list(const struct pages *pages)
{
    GPtrArray *list = g_ptr_array_sized_new(pages_count(pages));
    if (!pages->by_number)
        return list;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, pages->by_number);
    for (void *page; g_hash_table_iter_next(&iterator, NULL, &page);)
        g_ptr_array_add(list, page);
    return list;
}

void pages_clear(struct pages *pages, void (*release)(void *page, void *context), void *context)
{
    if (!pages->by_number)
        return;
    if (release) {
        g_autoptr(GPtrArray) list = pages_list(pages);
        g_ptr_array_foreach(list, release, context);
    }
    g_hash_table_unref(pages->by_number);
    *pages = (struct pages){0};
}
