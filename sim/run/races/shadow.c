#include "sim/run/races/shadow.h"

#include "sim/run/races/order/releases.h"
#include "sim/run/races/wave_bytes.h"

enum { LEAST_TO_COMPACT = 8, RECORDS_COMPARED = 4, RECORDS_SEARCHED = 32 };

static struct record_list *list_new(struct record_pool *pool, uint32_t capacity)
{
    struct record_list **spare = &pool->spare[__builtin_ctz(capacity)], *list = *spare;
    if (!list)
        return arena_alloc(&pool->arena, sizeof *list + capacity * sizeof list->records[0]);
    *spare = list->next;
    return list;
}

/* Returns the next. */
static struct record_list *list_free(struct record_pool *pool, struct record_list *list)
{
    struct record_list **spare = &pool->spare[__builtin_ctz(list->capacity)], *next = list->next;
    list->next = *spare;
    *spare = list;
    return next;
}

static void free_releases(void *page, G_GNUC_UNUSED void *context)
{
    for (struct shadow_line *line = page; line < (struct shadow_line *)page + SHADOW_PAGE_LINES; line++)
        g_clear_pointer(&line->releases, releases_free);
}

void shadow_clear(struct shadow *shadow, struct record_pool *pool)
{
    for (size_t i = 0; i < shadow->lds.size / sizeof(struct shadow_line); i++) {
        struct shadow_line *line = (struct shadow_line *)shadow->lds.bytes + i;
        struct record_list *all[] = {line->reads, line->writes, line->covered};
        for (size_t k = 0; k < G_N_ELEMENTS(all); k++)
            while (all[k])
                all[k] = list_free(pool, all[k]);
        g_clear_pointer(&line->releases, releases_free);
    }
    g_free(shadow->lds.bytes);
    pages_clear(&shadow->pages, shadow->has_releases ? free_releases : NULL, NULL);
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

bool shadow_tidy(struct record_pool *pool, struct record_list **link, uint32_t first)
{
    struct record_list *list = *link;
    drop_empty_records(list, first);
    if (list->count > 0)
        return true;
    *link = list_free(pool, list);
    return false;
}

void shadow_prune(struct record_pool *pool, struct shadow_line *line, const struct knowledge *settled)
{
    struct record_list **all[] = {&line->reads, &line->writes, &line->covered};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        for (struct record_list **link = all[i]; *link;) {
            for (struct access_record *record = (*link)->records; record < (*link)->records + (*link)->count;
                 record++)
                if (record->tick <= knowledge_own_mark(settled, record->wave)->ticks[(*link)->site.milestone])
                    record->bytes = 0;
            if (shadow_tidy(pool, link, 0))
                link = &(*link)->next;
        }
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

static struct record_list *with_room(struct record_pool *pool, struct record_list *list)
{
    if (list->count >= LEAST_TO_COMPACT)
        compact(list);
    if (2 * list->count <= list->capacity)
        return list;
    struct record_list *larger = list_new(pool, 2 * list->capacity);
    memcpy(larger, list, sizeof *list + list->count * sizeof list->records[0]);
    larger->capacity *= 2;
    list_free(pool, list);
    return larger;
}

static struct record_list *take_list(struct record_pool *pool, struct record_list **link,
                                     const struct record_site *site)
{
    while (*link && memcmp(&(*link)->site, site, sizeof *site) != 0)
        link = &(*link)->next;
    struct record_list *list = *link;
    if (list) {
        *link = list->next;
        return list;
    }
    list = list_new(pool, 1);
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

/* Returns whether the list then needs the record no more. */
static bool summarise(struct record_list *list, const struct access_record *record,
                      const struct record_summary *summary)
{
    if (!(record->bytes & ~list->shared))
        return true;
    if (summary->waves_per_workgroup && (list->bytes & record->bytes))
        note_shared(list, record, summary->waves_per_workgroup);
    uint32_t first =
        summary->merges_after == UINT32_MAX ? list->count : list->count - MIN(list->count, RECORDS_SEARCHED);
    for (struct access_record *own = list->records + list->count; own-- > list->records + first;)
        if (own->wave == record->wave && own->tick > summary->merges_after) {
            own->bytes |= record->bytes;
            own->tick = record->tick;
            list->bytes |= record->bytes;
            return true;
        }
    return false;
}

void shadow_add(struct record_pool *pool, struct record_list **lists, const struct record_site *site,
                const struct access_record *record, const struct record_summary *summary)
{
    struct record_list *list = take_list(pool, lists, site);
    if (!summary || list->count == 0 || !summarise(list, record, summary)) {
        const struct access_record *last = list->count > 0 ? &list->records[list->count - 1] : NULL;
        if (last && last->wave == record->wave && last->tick <= record->tick &&
            !(last->bytes & ~record->bytes))
            list->count--;
        else if (list->count == list->capacity)
            list = with_room(pool, list);
        list->records[list->count++] = *record;
        list->bytes |= record->bytes;
    }
    list->next = *lists;
    *lists = list;
}

void shadow_add_extent(struct shadow *shadow, struct record_pool *pool, enum space space,
                       const struct record_site *site, struct extent extent, uint32_t wave, uint32_t tick)
{
    FOR_EACH_LINE_START(at, extent.start, extent.end) {
        struct shadow_line *line = shadow_line(shadow, space, at >> LINE_SHIFT);
        shadow_add(pool, site->kind == ACCESS_LOAD ? &line->reads : &line->writes, site,
                   &(struct access_record){mask_up_to(at, extent.end), tick, wave}, NULL);
    }
}
