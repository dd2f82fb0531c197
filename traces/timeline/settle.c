#include "traces/timeline/settle.h"

#include "base/sorted.h"

/* Stable. Most arrays arrive in order, and looking is much cheaper than sorting. */
static void sort_by_time(GArray *array)
{
    size_t size = g_array_get_element_size(array);
    for (unsigned i = 1; i < array->len; i++)
        if (trace_compare_times(array->data + (i - 1) * size, array->data + i * size) > 0) {
            g_array_sort(array, trace_compare_times);
            return;
        }
}

/* An operation joining or leaving a counter. */
struct counter_change {
    uint64_t time;
    uint32_t operation;
    int32_t amount;
};

static GArray *changes_of(const struct trace_wave *wave, enum counter counter)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(struct counter_change));
    for (unsigned i = 0; i < wave->operations->len; i++) {
        const struct trace_operation *operation = TRACE_AT(wave->operations, operation, i);
        for (unsigned j = 0; j < operation->count_count; j++) {
            struct trace_count count = operation->counts[j];
            struct counter_change pair[] = {{operation->start, i, count.weight},
                                            {count.end, i, -count.weight}};
            if (count.counter == counter)
                g_array_append_vals(changes, pair, 2);
        }
    }
    sort_by_time(changes);
    return changes;
}

static unsigned counters_used(const struct trace_wave *wave)
{
    unsigned used = 0;
    for (unsigned i = 0; i < wave->operations->len; i++) {
        const struct trace_operation *operation = TRACE_AT(wave->operations, operation, i);
        for (unsigned j = 0; j < operation->count_count; j++)
            used |= 1U << operation->counts[j].counter;
    }
    return used;
}

void trace_wave_sample(struct trace_wave *wave, uint64_t start, uint64_t end)
{
    unsigned used = counters_used(wave);
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++) {
        if (!(used >> counter & 1))
            continue;
        g_autoptr(GArray) array = changes_of(wave, counter);
        const struct counter_change *changes = (const struct counter_change *)array->data;
        uint32_t value = 0, sampled = 0;
        for (unsigned i = 0; i < array->len && changes[i].time <= end; i++) {
            uint64_t time = MAX(changes[i].time, start);
            value += changes[i].amount;
            if (value == sampled || (i + 1 < array->len && changes[i + 1].time <= time))
                continue;
            trace_add_sample(wave, counter, (struct trace_sample){time, value});
            sampled = value;
        }
    }
}

/* Waits are in order and do not overlap, so one pass over the counter's changes serves them all. */
static void release_waits(struct trace_wave *wave, enum counter counter, uint64_t end)
{
    g_autoptr(GArray) array = changes_of(wave, counter);
    const struct counter_change *changes = (const struct counter_change *)array->data;
    unsigned next = 0;
    int64_t value = 0;
    for (unsigned i = 0; i < wave->waits->len; i++) {
        struct trace_wait *wait = TRACE_AT(wave->waits, wait, i);
        if (wait->counter != counter)
            continue;
        /* What starts just as the wait does comes after it. */
        for (; next < array->len && changes[next].time < wait->start; next++)
            value += changes[next].amount;
        for (; next < array->len && value > wait->threshold; next++) {
            value += changes[next].amount;
            if (changes[next].time > wait->start) {
                wait->end = changes[next].time;
                wait->released_by = changes[next].operation;
            }
        }
        if (wait->end > end) {
            wait->end = MAX(end, wait->start);
            wait->released_by = TRACE_NONE;
        }
    }
}

static void assign_lanes(struct trace_wave *wave)
{
    uint64_t busy_until[TRACE_MAX_LANES] = {0};
    wave->lane_count = 0;
    for (unsigned i = 0; i < wave->operations->len; i++) {
        struct trace_operation *operation = TRACE_AT(wave->operations, operation, i);
        unsigned lane = 0;
        while (lane < TRACE_MAX_LANES - 1 && busy_until[lane] > operation->start)
            lane++;
        busy_until[lane] = operation->end;
        operation->lane = lane;
        wave->lane_count = MAX(wave->lane_count, lane + 1);
    }
}

static void settle_wave(struct trace_wave *wave, uint64_t end)
{
    sort_by_time(wave->slices);
    sort_by_time(wave->operations);
    sort_by_time(wave->waits);
    sort_by_time(wave->barriers);
    sort_by_time(wave->notes);
    for (unsigned i = 1; i < wave->slices->len; i++) {
        struct trace_slice *earlier = TRACE_AT(wave->slices, slice, i - 1);
        earlier->end = MIN(earlier->end, earlier[1].start);
    }
    assign_lanes(wave);

    for (unsigned i = 0; i < wave->waits->len; i++) {
        struct trace_wait *wait = TRACE_AT(wave->waits, wait, i);
        wait->end = wait->start;
        wait->released_by = TRACE_NONE;
    }
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        if (wave->samples[counter]) {
            sort_by_time(wave->samples[counter]);
            release_waits(wave, counter, end);
        }
}

static int compare_waves(const void *a, const void *b)
{
    return COMPARE((*(struct trace_wave *const *)a)->placement.number,
                   (*(struct trace_wave *const *)b)->placement.number);
}

static int compare_findings(const void *a, const void *b)
{
    const struct trace_finding *left = a, *right = b;
    if (left->severity != right->severity)
        return COMPARE(right->severity, left->severity);
    return COMPARE(left->use.time, right->use.time);
}

void trace_settle(struct trace *trace)
{
    g_ptr_array_sort(trace->waves, compare_waves);
    g_array_sort(trace->findings, compare_findings);
    for (unsigned i = 0; i < trace->waves->len; i++)
        settle_wave(trace->waves->pdata[i], trace->end);
    for (unsigned i = 0; i < trace->rows->len; i++) {
        GArray *bars = TRACE_AT(trace->rows, row, i)->bars;
        sort_by_time(bars);
        for (unsigned k = 1; k < bars->len; k++)
            TRACE_AT(bars, bar, k - 1)->end =
                MIN(TRACE_AT(bars, bar, k - 1)->end, TRACE_AT(bars, bar, k)->start);
    }
    for (unsigned i = 0; i < trace->sources->len; i++) {
        struct trace_source *source = TRACE_AT(trace->sources, source, i);
        struct span rest = {source->text->str, source->text->len};
        for (struct span line; span_next_line(&rest, &line);)
            g_array_append_val(source->lines, line);
    }
}
