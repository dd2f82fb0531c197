#include "traces/timeline/shift.h"

static void shift(uint64_t *time, uint64_t later)
{
    *time = MIN(*time + later, TRACE_FOREVER);
}

/* Shifts the first so many times of each element, which all begin with theirs. The array may be NULL. */
static void shift_all(GArray *array, unsigned times, uint64_t later)
{
    for (size_t i = 0; array && i < array->len; i++)
        for (unsigned k = 0; k < times; k++)
            shift((uint64_t *)(array->data + i * g_array_get_element_size(array)) + k, later);
}

static void shift_wave(struct trace_wave *wave, uint64_t later)
{
    shift_all(wave->slices, 2, later);
    shift_all(wave->operations, 2, later);
    shift_all(wave->waits, 2, later);
    shift_all(wave->barriers, 2, later);
    shift_all(wave->notes, 1, later);
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        shift_all(wave->samples[counter], 1, later);
    for (unsigned i = 0; i < wave->operations->len; i++) {
        struct trace_operation *operation = TRACE_AT(wave->operations, operation, i);
        for (unsigned k = 0; k < operation->stage_count; k++)
            shift(&operation->stages[k].start, later);
        for (unsigned k = 0; k < operation->count_count; k++)
            shift(&operation->counts[k].end, later);
    }
}

void trace_shift(struct trace *trace, uint64_t later)
{
    shift(&trace->start, later);
    shift(&trace->end, later);
    shift(&trace->detail_start, trace->detail_start ? later : 0);
    shift(&trace->detail_end, later);
    for (unsigned i = 0; i < trace->waves->len; i++)
        shift_wave(trace->waves->pdata[i], later);
    for (unsigned i = 0; i < trace->rows->len; i++)
        shift_all(TRACE_AT(trace->rows, row, i)->bars, 2, later);
    for (unsigned i = 0; i < trace->findings->len; i++) {
        struct trace_finding *finding = TRACE_AT(trace->findings, finding, i);
        shift(&finding->use.time, later);
        shift(&finding->cause.time, later);
        shift(&finding->site.time, later);
    }
}
