#include "sim/check/order/meetings.h"

#include "sim/check/flow/search.h"

/* Pairing takes a search for each barrier, so past this many, only a wave's own paths are looked at. */
enum { MOST_PAIRED_BARRIERS = 128 };

struct collection {
    struct inspection *inspection;
    GArray *found;
    bool looks_past;
};

static GArray *statements_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(uint32_t));
}

static enum search_step collect(void *context, uint32_t statement)
{
    struct collection *collection = context;
    if (!waits_at_barrier(instruction_at(collection->inspection, statement)))
        return SEARCH_ON;
    g_array_append_val(collection->found, statement);
    return collection->looks_past ? SEARCH_ON : SEARCH_END_PATH;
}

static GArray *waits_after(struct inspection *inspection, uint32_t statement, bool looks_past)
{
    struct collection collection = {inspection, statements_new(), looks_past};
    search_after(inspection, statement, collect, &collection);
    return collection.found;
}

GArray *waits_for_signal(struct inspection *inspection, uint32_t signal)
{
    if (waits_at_barrier(instruction_at(inspection, signal)))
        return g_array_append_val(statements_new(), signal);
    return waits_after(inspection, signal, false);
}

static bool contains(const GArray *statements, uint32_t statement)
{
    for (unsigned i = 0; i < statements->len; i++)
        if (g_array_index(statements, uint32_t, i) == statement)
            return true;
    return false;
}

static void survey(struct meetings *meetings)
{
    struct inspection *inspection = meetings->inspection;
    meetings->waits = statements_new();
    meetings->followers = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (uint32_t i = inspection->function->first; i < inspection->function->end; i++)
        if (waits_at_barrier(instruction_at(inspection, i)))
            g_array_append_val(meetings->waits, i);
    int64_t work =
        4 * (int64_t)meetings->waits->len * (inspection->function->end - inspection->function->first);
    if (meetings->waits->len > MOST_PAIRED_BARRIERS || work > inspection->budget / 4)
        g_array_set_size(meetings->waits, 0);
    for (unsigned i = 0; i < meetings->waits->len; i++)
        g_ptr_array_add(meetings->followers,
                        waits_after(inspection, g_array_index(meetings->waits, uint32_t, i), true));
}

GArray *waits_on_other_paths(struct meetings *meetings, uint32_t own)
{
    if (!meetings->waits)
        survey(meetings);
    GArray *others = statements_new();
    g_autoptr(GArray) later = meetings->waits->len ? waits_after(meetings->inspection, own, true) : NULL;
    for (unsigned i = 0; i < meetings->waits->len; i++) {
        uint32_t other = g_array_index(meetings->waits, uint32_t, i);
        if (other != own && !contains(later, other) && !contains(meetings->followers->pdata[i], own))
            g_array_append_val(others, other);
    }
    return others;
}

void meetings_clear(struct meetings *meetings)
{
    g_clear_pointer(&meetings->waits, g_array_unref);
    g_clear_pointer(&meetings->followers, g_ptr_array_unref);
}
