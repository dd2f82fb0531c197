#include "sim/run/races/shadow.h"

#include "sim/run/races/releases.h"
#include "sim/run/races/wave_bytes.h"

enum { LEAST_TO_COMPACT = 8, RECORDS_COMPARED = 4 };

static void free_lists(struct record_list *list)
{
    for (struct record_list *next; list; list = next) {
        next = list->next;
        g_free(list);
    }
}

static void clear_lines(struct shadow_line *lines, size_t count)
{
    for (struct shadow_line *line = lines; line < lines + count; line++) {
        free_lists(line->reads);
        free_lists(line->writes);
        free_lists(line->covered);
        if (line->releases)
            releases_free(line->releases);
    }
}

static void clear_page(void *page, G_GNUC_UNUSED void *context)
{
    clear_lines(page, SHADOW_PAGE_LINES);
}

void shadow_clear(struct shadow *shadow)
{
    if (shadow->lds.bytes)
        clear_lines((struct shadow_line *)shadow->lds.bytes, shadow->lds.size / sizeof(struct shadow_line));
    g_free(shadow->lds.bytes);
    pages_clear(&shadow->pages, clear_page, NULL);
}

static void drop_empty_records(struct record_list *list, uint32_t first)
{
    uint32_t kept = first;
    line_mask bytes = first > 0 ? list->bytes : 0;
    for (uint32_t i = first; i < list->count; i++)
        if (list->records[i].bytes) {
            bytes |= list->records[i].bytes;
            list->records[kept++] = list->records[i];
        }
    list->count = kept;
    list->bytes = bytes;
}

bool shadow_tidy(struct record_list **link, uint32_t first)
{
    struct record_list *list = *link;
    drop_empty_records(list, first);
    if (list->count > 0)
        return true;
    *link = list->next;
    g_free(list);
    return false;
}

static void compact(struct record_list *list)
{
    struct wave_bytes newer;
    wave_bytes_init(&newer, list->count);
    for (uint32_t i = list->count; i-- > 0;)
        list->records[i].bytes =
            wave_bytes_add(&newer, list->records[i].wave, list->records[i].tick, list->records[i].bytes);
    wave_bytes_clear(&newer);
    drop_empty_records(list, 0);
}

static struct record_list *with_room(struct record_list *list)
{
    if (list->count >= LEAST_TO_COMPACT)
        compact(list);
    if (2 * list->count <= list->capacity)
        return list;
    list->capacity *= 2;
    return g_realloc(list, sizeof *list + list->capacity * sizeof list->records[0]);
}

static struct record_list *take_list(struct record_list **link, const struct record_site *site)
{
    while (*link && memcmp(&(*link)->site, site, sizeof *site) != 0)
        link = &(*link)->next;
    struct record_list *list = *link;
    if (list) {
        *link = list->next;
        return list;
    }
    list = g_malloc(sizeof *list + sizeof list->records[0]);
    *list = (struct record_list){.site = *site, .capacity = 1};
    return list;
}

static void note_shared(struct record_list *list, const struct access_record *record,
                        unsigned waves_per_workgroup)
{
    uint32_t first_wave = record->wave - record->wave % waves_per_workgroup;
    for (uint32_t i = list->count - MIN(list->count, RECORDS_COMPARED); i < list->count; i++)
        if (list->records[i].wave - first_wave >= waves_per_workgroup)
            list->shared |= list->records[i].bytes & record->bytes;
}

void shadow_add(struct record_list **lists, const struct record_site *site,
                const struct access_record *record, unsigned waves_per_workgroup)
{
    struct record_list *list = take_list(lists, site);
    if (record->bytes & ~list->shared) {
        if (waves_per_workgroup && (list->bytes & record->bytes))
            note_shared(list, record, waves_per_workgroup);
        const struct access_record *last = list->count > 0 ? &list->records[list->count - 1] : NULL;
        if (last && last->wave == record->wave && last->tick <= record->tick &&
            !(last->bytes & ~record->bytes))
            list->count--;
        else if (list->count == list->capacity)
            list = with_room(list);
        list->records[list->count++] = *record;
        list->bytes |= record->bytes;
    }
    list->next = *lists;
    *lists = list;
}
