#include "sim/run/memory/pages.h"

guint hash_of_number(gconstpointer key)
{
    return number_hash(GPOINTER_TO_SIZE(key));
}

static void *remember(struct pages *pages, uint64_t number, void *page)
{
    pages->recent[number_hash(number) % RECENT_PAGES] = (struct recent_page){number, page};
    return page;
}

void *pages_look_up(struct pages *pages, uint64_t number)
{
    return remember(pages, number, g_hash_table_lookup(pages->by_number, GSIZE_TO_POINTER(number)));
}

void *pages_put(struct pages *pages, uint64_t number, void *page)
{
    if (!pages->by_number)
        *pages = (struct pages){g_hash_table_new_full(hash_of_number, NULL, NULL, g_free),
                                g_new0(struct recent_page, RECENT_PAGES)};
    g_hash_table_insert(pages->by_number, GSIZE_TO_POINTER(number), page);
    return remember(pages, number, page);
}

unsigned pages_count(const struct pages *pages)
{
    return pages->by_number ? g_hash_table_size(pages->by_number) : 0;
}

void *pages_take(struct pages *pages, uint64_t number)
{
    void *page = NULL;
    if (pages->by_number &&
        g_hash_table_steal_extended(pages->by_number, GSIZE_TO_POINTER(number), NULL, &page))
        remember(pages, number, NULL);
    return page;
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
    g_free(pages->recent);
    *pages = (struct pages){0};
}
