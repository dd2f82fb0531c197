#include "sim/run/races/order/releases.h"

#include "sim/run/races/wave_bytes.h"

enum { LEAST_TO_COMPACT = 16, MOST_UNSUMMED_AT_A_STORE = 2 * LINE_BYTES };

void releases_free(struct line_releases *releases)
{
    for (uint32_t i = 0; i < releases->count; i++)
        knowledge_unref(releases->entries[i].release);
    g_free(releases);
}

static void drop_empty_entries(struct line_releases *releases)
{
    uint32_t kept = 0, summed = 0;
    for (uint32_t i = 0; i < releases->count; i++) {
        struct byte_release entry = releases->entries[i];
        summed += entry.bytes && i < releases->summed;
        if (entry.bytes)
            releases->entries[kept++] = entry;
        else
            knowledge_unref(entry.release);
    }
    releases->count = kept;
    releases->summed = summed;
}

/* A wave's release includes its earlier ones. */
static void compact(struct line_releases *releases)
{
    struct wave_bytes newer;
    wave_bytes_init(&newer, releases->count);
    for (struct byte_release *entry = releases->entries + releases->count;
         entry-- > releases->entries + releases->summed;)
        entry->bytes = wave_bytes_add(&newer, entry->release->first_wave,
                                      entry->release->marks[0].ticks[ISSUED], entry->bytes);
    wave_bytes_clear(&newer);
    drop_empty_entries(releases);
}

static void resize(struct line_releases **holder, uint32_t capacity)
{
    *holder = g_realloc(*holder, sizeof **holder + capacity * sizeof(struct byte_release));
    (*holder)->capacity = capacity;
}

static void extend(struct knowledge_keeper *keeper, struct knowledge **sum, struct knowledge *release)
{
    struct knowledge *before = *sum;
    knowledge_add(keeper, sum, release);
    if (*sum != before && *sum != release)
        (*sum)->is_of_word = true;
}

/* Leaves one entry for each byte. */
static void sum_up(struct line_releases **holder, struct knowledge_keeper *keeper)
{
    struct line_releases *releases = *holder;
    struct byte_release sums[LINE_BYTES];
    uint32_t count = releases->summed;
    memcpy(sums, releases->entries, count * sizeof sums[0]);
    for (uint32_t next = releases->summed; next < releases->count; next++) {
        struct byte_release entry = releases->entries[next];
        for (uint32_t i = 0, before = count; entry.bytes && i < before; i++) {
            line_mask common = sums[i].bytes & entry.bytes;
            if (!common)
                continue;
            if (common != sums[i].bytes)
                sums[count++] =
                    (struct byte_release){sums[i].bytes & ~common, knowledge_ref(sums[i].release)};
            sums[i].bytes = common;
            extend(keeper, &sums[i].release, entry.release);
            entry.bytes &= ~common;
        }
        if (entry.bytes)
            sums[count++] = entry;
        else
            knowledge_unref(entry.release);
    }
    if (count >= releases->capacity)
        resize(holder, 2 * count);
    memcpy((*holder)->entries, sums, count * sizeof sums[0]);
    (*holder)->count = (*holder)->summed = count;
}

static void take_bytes(struct line_releases *releases, line_mask bytes)
{
    bool has_empty = false;
    for (uint32_t i = 0; i < releases->count; i++)
        has_empty |= !(releases->entries[i].bytes &= ~bytes);
    if (has_empty)
        drop_empty_entries(releases);
}

void releases_publish(struct line_releases **holder, struct knowledge_keeper *keeper, line_mask bytes,
                      struct knowledge *release, bool extends)
{
    if (!*holder) {
        resize(holder, 1);
        **holder = (struct line_releases){.capacity = 1};
    }
    if (!extends && (*holder)->count - (*holder)->summed > MOST_UNSUMMED_AT_A_STORE)
        sum_up(holder, keeper);
    if (!extends)
        take_bytes(*holder, bytes);
    if ((*holder)->count == (*holder)->capacity) {
        if ((*holder)->count - (*holder)->summed >= LEAST_TO_COMPACT)
            compact(*holder);
        if (2 * (*holder)->count > (*holder)->capacity)
            resize(holder, 2 * (*holder)->capacity);
    }
    (*holder)->entries[(*holder)->count++] = (struct byte_release){bytes, knowledge_ref(release)};
}

void releases_acquire(struct line_releases **holder, line_mask bytes, struct wave_order *order,
                      struct expectation expectation)
{
    if (!*holder)
        return;
    if ((*holder)->summed < (*holder)->count)
        sum_up(holder, order->group->keeper);
    struct line_releases *releases = *holder;
    releases->read |= bytes;
    for (uint32_t i = 0; bytes && i < releases->count; i++)
        if (releases->entries[i].bytes & bytes) {
            bytes &= ~releases->entries[i].bytes;
            expectation.release = releases->entries[i].release;
            order_expect(order, expectation);
        }
}
