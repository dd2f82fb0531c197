#include "traces/timeline/lookup.h"

unsigned wave_slice_after(const struct trace_wave *wave, double time)
{
    return time < 0 ? 0 : TRACE_COUNT_UNTIL(wave->slices, slice, end, (uint64_t)time);
}

static bool continues_stretch(const struct trace_slice *slice)
{
    return slice[-1].is_summary && slice->is_summary && slice[-1].activity > slice->activity &&
           slice[-1].end == slice->start;
}

struct slice_range wave_stretch_of(const struct trace_wave *wave, unsigned slice)
{
    const struct trace_slice *slices = (const struct trace_slice *)wave->slices->data;
    unsigned first = slice, end = slice + 1;
    while (first > 0 && continues_stretch(&slices[first]))
        first--;
    while (end < wave->slices->len && continues_stretch(&slices[end]))
        end++;
    return (struct slice_range){first, end, slices[first].start, slices[end - 1].end};
}

unsigned row_bar_after(const struct trace_row *row, double time)
{
    return time < 0 ? 0 : TRACE_COUNT_UNTIL(row->bars, bar, end, (uint64_t)time);
}

double row_mean(const struct trace_row *row, double start, double end)
{
    double sum = 0;
    for (unsigned i = row_bar_after(row, start);
         i < row->bars->len && (double)TRACE_AT(row->bars, bar, i)->start < end; i++) {
        const struct trace_bar *bar = TRACE_AT(row->bars, bar, i);
        sum +=
            (row->peak > 0 ? bar->value : 1) * (MIN((double)bar->end, end) - MAX((double)bar->start, start));
    }
    return end > start ? sum / (end - start) : 0;
}

const struct trace_stage *operation_served_by(const struct trace_operation *operation)
{
    const struct trace_stage *served = NULL;
    for (const struct trace_stage *stage = operation->stages;
         stage < operation->stages + operation->stage_count; stage++)
        if (stage->level != TRACE_QUEUED && (!served || stage->level >= served->level))
            served = stage;
    return served;
}

const struct trace_wait *wave_wait_of(const struct trace_wave *wave, const struct trace_slice *stall)
{
    unsigned count = TRACE_COUNT_UNTIL(wave->waits, wait, start, stall->start);
    for (unsigned back = 1; back <= MIN(count, COUNTER_COUNT); back++) {
        const struct trace_wait *wait = TRACE_AT(wave->waits, wait, count - back);
        if (wait->statement == stall->statement && wait->counter == stall->activity)
            return wait;
    }
    return NULL;
}

struct line_text trace_line_text(const struct trace *trace, uint32_t source, uint32_t number)
{
    const struct trace_source *file = TRACE_AT(trace->sources, source, source);
    struct span line = g_array_index(file->lines, struct span, number - 1);
    const char *tab = file->role == SOURCE_LISTING ? memchr(line.start, '\t', line.length) : NULL;
    return (struct line_text){span_between(line.start, tab ? tab : line.start),
                              span_between(tab ? tab : line.start, span_end(line))};
}
