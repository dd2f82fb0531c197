#include "viz/axis.h"

#include <math.h>

/* A pause shorter than FOLD_FROM stays as it is. A fold is FOLD_BASE wide, and FOLD_GROWTH more for each
 * doubling of that length. */
enum { FOLD_FROM = 64, FOLD_BASE = 24, FOLD_GROWTH = 10 };
/* What comes before and after the waves' detail takes up to so many times its width. */
enum { OUTER_WIDTHS = 3 };

struct axis_stretch {
    uint64_t start, end;
};

static void add_busy_stretches(const struct trace_wave *wave, GArray *busy)
{
    struct axis_stretch *last = NULL;
    for (unsigned i = 0; i < wave->slices->len; i++) {
        const struct trace_slice *slice = TRACE_AT(wave->slices, slice, i);
        if (slice->activity != ACTIVITY_ISSUE || slice->is_summary)
            continue;
        /* An instruction such as s_sleep is idle for most of its length. */
        uint64_t end = MIN(slice->end, slice->start + FOLD_BASE);
        if (last && slice->start < last->end + FOLD_FROM) {
            last->end = end;
            continue;
        }
        g_array_append_val(busy, ((struct axis_stretch){slice->start, end}));
        last = &g_array_index(busy, struct axis_stretch, busy->len - 1);
    }
}

/* Other waves and rows go on outside the detail, so the folds at the ends keep its pace, within a limit. */
static void widen_ends(struct axis *axis)
{
    struct fold *first = (struct fold *)axis->folds->data, *last = first + axis->folds->len - 1;
    double before = first->start == axis->start ? first->end - first->start : 0;
    double after = last->end == axis->end ? last->end - last->start : 0;
    double inner = axis_position(axis, axis->end - after) - axis_position(axis, axis->start + before);
    double length = axis->end - axis->start - before - after;
    if (length <= 0)
        return;
    double pace = inner / MAX(length, (before + after) / OUTER_WIDTHS);
    double growth = MAX(before * pace - (first->right - first->left), 0);
    for (struct fold *fold = first; fold <= last; fold++) {
        fold->left += fold > first ? growth : 0;
        fold->right += growth;
    }
    last->right = MAX(last->right, last->left + after * pace);
}

void axis_init(struct axis *axis, uint64_t start, uint64_t end, const GPtrArray *waves)
{
    *axis = (struct axis){(double)start, (double)end, g_array_new(FALSE, FALSE, sizeof(struct fold))};
    if (waves->len == 0)
        return;
    g_autoptr(GArray) busy = g_array_new(FALSE, FALSE, sizeof(struct axis_stretch));
    for (unsigned i = 0; i < waves->len; i++)
        add_busy_stretches(waves->pdata[i], busy);
    g_array_append_val(busy, ((struct axis_stretch){end, end}));
    g_array_sort(busy, trace_compare_times);

    uint64_t idle_from = start;
    for (unsigned i = 0; i < busy->len && idle_from < end; i++) {
        struct axis_stretch next = g_array_index(busy, struct axis_stretch, i);
        if (next.start >= idle_from + FOLD_FROM) {
            struct fold fold = {(double)idle_from, (double)next.start,
                                axis_position(axis, (double)idle_from)};
            fold.right = fold.left + FOLD_BASE + FOLD_GROWTH * log2((fold.end - fold.start) / FOLD_BASE);
            g_array_append_val(axis->folds, fold);
        }
        idle_from = MAX(idle_from, next.end);
    }
    if (axis->folds->len > 0)
        widen_ends(axis);
}

void axis_clear(struct axis *axis)
{
    g_clear_pointer(&axis->folds, g_array_unref);
}

/* How many folds begin at or before a time, or a position. */
static unsigned folds_until(const struct axis *axis, double value, bool is_time)
{
    const struct fold *folds = (const struct fold *)axis->folds->data;
    unsigned low = 0, high = axis->folds->len;
    while (low < high) {
        unsigned middle = low + (high - low) / 2;
        if ((is_time ? folds[middle].start : folds[middle].left) <= value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double axis_position(const struct axis *axis, double time)
{
    unsigned count = folds_until(axis, time, true);
    if (count == 0)
        return time - axis->start;
    const struct fold *fold = &g_array_index(axis->folds, struct fold, count - 1);
    if (time >= fold->end)
        return fold->right + (time - fold->end);
    return fold->left + (time - fold->start) * (fold->right - fold->left) / (fold->end - fold->start);
}

double axis_time(const struct axis *axis, double position)
{
    unsigned count = folds_until(axis, position, false);
    if (count == 0)
        return axis->start + position;
    const struct fold *fold = &g_array_index(axis->folds, struct fold, count - 1);
    if (position >= fold->right)
        return fold->end + (position - fold->right);
    return fold->start + (position - fold->left) * (fold->end - fold->start) / (fold->right - fold->left);
}

const struct fold *axis_fold_after(const struct axis *axis, double position)
{
    unsigned index = folds_until(axis, position, false);
    if (index > 0 && g_array_index(axis->folds, struct fold, index - 1).right > position)
        index--;
    return index < axis->folds->len ? &g_array_index(axis->folds, struct fold, index) : NULL;
}

/* 1, 2, 5, 10, 20 and so on. */
static double round_step(int rank)
{
    static const double firsts[] = {1, 2, 5};
    int decades = rank / 3;
    return firsts[rank % 3] * pow(10, decades);
}

static int rank_at_least(double length)
{
    int rank = 0;
    while (round_step(rank) < length)
        rank++;
    return rank;
}

/* The number in a range that is a multiple of the largest step; the next whole one if it holds none. */
static double roundest(double low, double high)
{
    for (int rank = rank_at_least(high); rank > 0; rank--)
        if (ceil(low / round_step(rank)) * round_step(rank) <= high)
            return ceil(low / round_step(rank)) * round_step(rank);
    return ceil(low);
}

GArray *axis_ticks(const struct axis *axis, double left, double right, double spacing)
{
    GArray *ticks = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    const struct fold *fold = axis_fold_after(axis, left);
    bool is_even = !fold || fold->left >= right;
    double step = round_step(rank_at_least(spacing));
    for (double from = left;;) {
        double earliest = MAX(axis_time(axis, from), 0);
        double time =
            is_even ? ceil(earliest / step) * step : roundest(earliest, axis_time(axis, from + spacing));
        if (axis_position(axis, time) > right)
            return ticks;
        uint64_t tick = (uint64_t)time;
        g_array_append_val(ticks, tick);
        from = axis_position(axis, time) + (is_even ? step / 2 : MAX(spacing, 0.5));
    }
}
