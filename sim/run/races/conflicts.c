#include "sim/run/races/conflicts.h"

/* Far more than anyone reads. It bounds the memory that a thoroughly broken kernel takes. */
enum { MAX_SORTS = 1000000 };

static guint hash_sort(gconstpointer key)
{
    const struct access_conflict *conflict = key;
    return number_hash((uint64_t)conflict->earlier.site.statement << 32 | conflict->later.site.statement);
}

static bool sites_are_alike(const struct record_site *a, const struct record_site *b)
{
    return a->statement == b->statement && a->flags == b->flags;
}

static gboolean is_same_sort(gconstpointer left, gconstpointer right)
{
    const struct access_conflict *a = left, *b = right;
    return sites_are_alike(&a->earlier.site, &b->earlier.site) &&
           sites_are_alike(&a->later.site, &b->later.site) && a->kind == b->kind && a->space == b->space &&
           a->needed == b->needed && a->stores_agree == b->stores_agree;
}

void conflicts_clear(struct conflicts *conflicts)
{
    g_clear_pointer(&conflicts->sorts, g_hash_table_unref);
    g_clear_pointer(&conflicts->list, g_ptr_array_unref);
    conflicts->is_cut_short = false;
}

struct access_conflict *conflicts_add(struct conflicts *conflicts, const struct access_conflict *conflict)
{
    if (!conflicts->list)
        *conflicts = (struct conflicts){g_ptr_array_new_with_free_func(g_free),
                                        g_hash_table_new(hash_sort, is_same_sort)};
    if (g_hash_table_contains(conflicts->sorts, conflict))
        return NULL;
    conflicts->is_cut_short = conflicts->list->len == MAX_SORTS;
    if (conflicts->is_cut_short)
        return NULL;
    struct access_conflict *copy = g_memdup2(conflict, sizeof *conflict);
    g_ptr_array_add(conflicts->list, copy);
    g_hash_table_add(conflicts->sorts, copy);
    return copy;
}
