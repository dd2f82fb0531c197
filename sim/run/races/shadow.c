#include "sim/run/races/shadow.h"

#include "base/vectorised.h"

enum { PAGE_WORDS = 256, CELLS_AT_ONCE = 8, DEPTH_PREFETCHED = 8 };

static ALWAYS_INLINE bool all_hold(void *const *cells, const void *value)
{
    uintptr_t difference = 0;
    for (size_t i = 0; i < CELLS_AT_ONCE; i++)
        difference |= (uintptr_t)cells[i] ^ (uintptr_t)value;
    return difference == 0;
}

/* How many cells from the first on, `most` at most, hold what it holds. */
static ALWAYS_INLINE unsigned run_length(void *const *cells, unsigned most)
{
    if (most == 1 || cells[1] != cells[0])
        return 1;
    unsigned count = 0;
    while (count + CELLS_AT_ONCE <= most && all_hold(cells + count, cells[0]))
        count += CELLS_AT_ONCE;
    while (count < most && cells[count] == cells[0])
        count++;
    return count;
}

static void release_histories(void *page, void *keeper)
{
    void **cells = page;
    for (unsigned first = 0, count; first < PAGE_WORDS; first += count) {
        count = run_length(cells + first, PAGE_WORDS - first);
        history_unref(keeper, cells[first], count);
    }
}

static void release_releases(void *page, G_GNUC_UNUSED void *context)
{
    void **cells = page;
    for (unsigned first = 0, count; first < PAGE_WORDS; first += count) {
        count = run_length(cells + first, PAGE_WORDS - first);
        release_drop(cells[first], count);
    }
}

void shadow_clear(struct shadow *shadow, bool keeper_lives_on)
{
    pages_clear(&shadow->histories, keeper_lives_on ? release_histories : NULL, shadow->keeper);
    pages_clear(&shadow->releases, release_releases, NULL);
}

/* Neighbouring words that hold the same, and of which an access touches the same bytes. */
struct word_run {
    void **cells;
    unsigned count, bytes;
};

/* Takes the first run off the extent. */
static ALWAYS_INLINE struct word_run take_run(struct pages *pages, struct extent *extent)
{
    uint64_t word = extent->start / 4, left = extent->end - word * 4;
    void **page = pages_get(pages, word / PAGE_WORDS, PAGE_WORDS * sizeof *page);
    struct word_run run = {page + word % PAGE_WORDS, 1, WHOLE_WORD << extent->start % 4 & WHOLE_WORD};
    if (left < 4)
        run.bytes &= (1U << left) - 1;
    if (run.bytes == WHOLE_WORD)
        run.count = run_length(run.cells, MIN(left / 4, PAGE_WORDS - word % PAGE_WORDS));
    extent->start = left <= run.count * 4 ? extent->end : (word + run.count) * 4;
    return run;
}

static ALWAYS_INLINE void fill(struct word_run run, void *value)
{
    for (unsigned i = 0; i < run.count; i++)
        run.cells[i] = value;
}

/* A histogram's bins each have a history of their own. Walking them side by side lets the host fetch them all
 * at once. */
static void prefetch_histories(struct shadow *shadow, const struct access_footprint *footprint)
{
    const struct history *entries[MAX_EXTENTS];
    for (unsigned i = 0; i < footprint->count; i++) {
        uint64_t word = footprint->extents[i].start / 4;
        void **page = pages_find(&shadow->histories, word / PAGE_WORDS);
        entries[i] = page ? page[word % PAGE_WORDS] : NULL;
        __builtin_prefetch(entries[i]);
    }
    for (unsigned depth = 0; depth < MIN(shadow->keeper->in_all, DEPTH_PREFETCHED); depth++)
        for (unsigned i = 0; i < footprint->count; i++) {
            entries[i] = entries[i] ? entries[i]->next[WALK_ALL] : NULL;
            __builtin_prefetch(entries[i]);
        }
}

VECTORISED void shadow_record(struct shadow *shadow, const struct access_record *record,
                              const struct access_footprint *footprint, history_judge judge, void *context)
{
    /* The last step from one history to the next, which the next run often repeats. It holds both. */
    struct history *from = NULL, *to = NULL;
    unsigned bytes = 0;
    /* Such an access is judged only against entries that a renewal leaves alone. */
    bool may_renew = judge && record->kind == ACCESS_ATOMIC && (record->flags & RECORD_ATOMIC_TO_ALL);
    if (may_renew && footprint->count > 1)
        prefetch_histories(shadow, footprint);
    for (unsigned i = 0; i < footprint->count; i++)
        for (struct extent extent = footprint->extents[i]; extent.start < extent.end;) {
            uint64_t address = extent.start;
            struct word_run run = take_run(&shadow->histories, &extent);
            struct history *history = run.cells[0];
            if (history && history->record.tick == record->tick && history->record.wave == record->wave &&
                !(run.bytes & ~history->bytes))
                continue;
            if (may_renew && history_renew(history, run.count, record, run.bytes)) {
                judge(context, history, run.bytes, address);
                continue;
            }
            if (history != from || run.bytes != bytes) {
                if (judge && history)
                    judge(context, history, run.bytes, address);
                history_unref(shadow->keeper, from, 1);
                history_unref(shadow->keeper, to, 1);
                from = history_ref(history, 1);
                to = history_after(shadow->keeper, history, record, run.bytes);
                bytes = run.bytes;
            }
            fill(run, history_ref(to, run.count));
            history_unref(shadow->keeper, history, run.count);
        }
    history_unref(shadow->keeper, from, 1);
    history_unref(shadow->keeper, to, 1);
}

void shadow_acquire(struct shadow *shadow, const struct access_footprint *footprint, struct wave_order *order,
                    struct expectation expectation)
{
    for (unsigned i = 0; i < footprint->count; i++)
        FOR_EACH_BLOCK(word, footprint->extents[i], 2) {
            void **page = pages_find(&shadow->releases, word / PAGE_WORDS);
            if (page && page[word % PAGE_WORDS] && page[word % PAGE_WORDS] != expectation.release) {
                expectation.release = page[word % PAGE_WORDS];
                order_expect(order, expectation);
            }
        }
}

VECTORISED void shadow_publish(struct shadow *shadow, const struct access_footprint *footprint,
                               struct release *release, bool extends)
{
    /* The last join, which the next run often repeats. It holds `from` only if other words had that too. */
    struct release *from = NULL, *to = NULL;
    for (unsigned i = 0; i < footprint->count; i++)
        for (struct extent extent = footprint->extents[i]; extent.start < extent.end;) {
            struct word_run run = take_run(&shadow->releases, &extent);
            struct release *old = run.cells[0];
            /* Flags of a byte each may share a word, so a part of one adds to what is there, as an atomic
             * does. */
            bool adds = old && (extends || run.bytes != WHOLE_WORD);
            if (adds && old != from) {
                release_unref(from);
                release_unref(to);
                from = old->references > run.count ? release_ref(old) : NULL;
                release_drop(old, run.count - 1);
                to = g_steal_pointer(&old);
                release_join(&to, release);
            }
            struct release *published = adds ? to : release;
            published->references += run.count;
            release_drop(old, run.count);
            fill(run, published);
        }
    release_unref(from);
    release_unref(to);
}
