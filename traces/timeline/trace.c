#include "traces/timeline/trace.h"

#include "base/sorted.h"

const char *const trace_unit_names[] = {[TRACE_CYCLES] = "cycle", [TRACE_STEPS] = "tick"};

const char *const trace_role_names[] = {
    [SOURCE_ASSEMBLY] = "assembly", [SOURCE_LISTING] = "listing", [SOURCE_HIGH_LEVEL] = "high-level"};

const char *const trace_level_names[] = {
    [TRACE_QUEUED] = "queue", [TRACE_LDS] = "LDS",       [TRACE_SCALAR_CACHE] = "scalar cache",
    [TRACE_GL0] = "GL0",      [TRACE_GL1] = "GL1",       [TRACE_GL2] = "GL2",
    [TRACE_MALL] = "MALL",    [TRACE_MEMORY] = "memory",
};

const char *const trace_outcome_names[] = {
    [TRACE_PASS] = "", [TRACE_HIT] = "hit", [TRACE_MISS] = "miss", [TRACE_STALE_HIT] = "stale hit"};

const char *const trace_kind_names[] = {
    [TRACE_SCALAR] = "scalar", [TRACE_VECTOR] = "vector",   [TRACE_ACCESS] = "memory",
    [TRACE_WAIT] = "wait",     [TRACE_CONTROL] = "control",
};

const char *trace_activity_name(const struct trace *trace, unsigned activity)
{
    static const char *const names[ACTIVITY_COUNT] = {
        [STALL_BARRIER] = "barrier",       [STALL_DEPENDENCY] = "ALU result", [STALL_BUSY] = "busy unit",
        [STALL_OTHER] = "branch or sleep", [ACTIVITY_ISSUE] = "issue",
    };
    return activity < COUNTER_COUNT ? trace->counter_names[activity] : names[activity];
}

static void wave_free(void *pointer)
{
    struct trace_wave *wave = pointer;
    g_array_unref(wave->slices);
    g_array_unref(wave->operations);
    g_array_unref(wave->waits);
    g_array_unref(wave->barriers);
    g_array_unref(wave->notes);
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        g_clear_pointer(&wave->samples[counter], g_array_unref);
    g_free(wave);
}

static void source_clear(void *pointer)
{
    struct trace_source *source = pointer;
    g_string_free(source->text, TRUE);
    g_array_unref(source->lines);
}

static void finding_clear(void *finding)
{
    g_ptr_array_unref(((struct trace_finding *)finding)->notes);
}

static void row_clear(void *row)
{
    g_array_unref(((struct trace_row *)row)->bars);
}

#define NEW_ARRAY(type) g_array_new(FALSE, FALSE, sizeof(struct type))

struct trace *trace_new(void)
{
    struct trace *trace = g_new(struct trace, 1);
    *trace = (struct trace){
        .title = "",
        .subtitle = "",
        .detail_end = TRACE_FOREVER,
        .rows = NEW_ARRAY(trace_row),
        .sources = NEW_ARRAY(trace_source),
        .statements = NEW_ARRAY(trace_statement),
        .waves = g_ptr_array_new_with_free_func(wave_free),
        .findings = NEW_ARRAY(trace_finding),
        .strings = g_string_chunk_new(1 << 14),
    };
    g_array_set_clear_func(trace->sources, source_clear);
    g_array_set_clear_func(trace->rows, row_clear);
    g_array_set_clear_func(trace->findings, finding_clear);
    return trace;
}

void trace_free(struct trace *trace)
{
    if (!trace)
        return;
    g_array_unref(trace->sources);
    g_array_unref(trace->statements);
    g_ptr_array_unref(trace->waves);
    g_array_unref(trace->rows);
    g_array_unref(trace->findings);
    g_string_chunk_free(trace->strings);
    g_free(trace);
}

const char *trace_keep(struct trace *trace, struct span text)
{
    g_autofree char *printable = text_printable(text);
    return g_string_chunk_insert_const(trace->strings, printable);
}

struct trace_wave *trace_add_wave(struct trace *trace, struct trace_placement placement, const char *name)
{
    struct trace_wave *wave = g_new(struct trace_wave, 1);
    *wave = (struct trace_wave){
        .placement = placement,
        .name = trace_keep(trace, span_of(name)),
        .slices = NEW_ARRAY(trace_slice),
        .operations = NEW_ARRAY(trace_operation),
        .waits = NEW_ARRAY(trace_wait),
        .barriers = NEW_ARRAY(trace_barrier),
        .notes = NEW_ARRAY(trace_note),
    };
    g_ptr_array_add(trace->waves, wave);
    return wave;
}

uint32_t trace_add_source(struct trace *trace, const char *path, enum source_role role)
{
    struct trace_source source = {trace_keep(trace, span_of(path)), role, g_string_new(NULL),
                                  NEW_ARRAY(span)};
    g_array_append_val(trace->sources, source);
    return trace->sources->len - 1;
}

GArray *trace_add_row(struct trace *trace, const char *group, const char *name, const char *unit, double peak)
{
    struct trace_row row = {trace_keep(trace, span_of(group)), trace_keep(trace, span_of(name)),
                            trace_keep(trace, span_of(unit)), peak, NEW_ARRAY(trace_bar)};
    g_array_append_val(trace->rows, row);
    return row.bars;
}

void trace_add_sample(struct trace_wave *wave, enum counter counter, struct trace_sample sample)
{
    if (!wave->samples[counter])
        wave->samples[counter] = NEW_ARRAY(trace_sample);
    g_array_append_val(wave->samples[counter], sample);
}

unsigned trace_count_until(const GArray *array, size_t element_size, size_t member, uint64_t time)
{
    unsigned low = 0, high = array->len;
    while (low < high) {
        unsigned middle = low + (high - low) / 2;
        uint64_t key;
        memcpy(&key, array->data + middle * element_size + member, sizeof key);
        if (key <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int trace_compare_times(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return COMPARE(left, right);
}

static int compare_with_wave(const void *number, const void *wave)
{
    return COMPARE(*(const uint32_t *)number, (*(struct trace_wave *const *)wave)->placement.number);
}

uint32_t trace_find_wave(const struct trace *trace, uint32_t number)
{
    void **waves = trace->waves->pdata;
    void **found =
        waves ? bsearch(&number, waves, trace->waves->len, sizeof *waves, compare_with_wave) : NULL;
    return found ? (uint32_t)(found - waves) : TRACE_NONE;
}

bool trace_has_point(const struct trace *trace, struct trace_point point)
{
    return point.statement != TRACE_NONE && point.time >= MAX(trace->start, trace->detail_start) &&
           point.time < MIN(trace->end, trace->detail_end) &&
           trace_find_wave(trace, point.wave) != TRACE_NONE;
}

unsigned trace_counter_at(const struct trace_wave *wave, enum counter counter, uint64_t time)
{
    const GArray *samples = wave->samples[counter];
    unsigned count = samples ? TRACE_COUNT_UNTIL(samples, sample, time, time) : 0;
    return count ? TRACE_AT(samples, sample, count - 1)->value : 0;
}

uint64_t trace_stage_end(const struct trace_operation *operation, unsigned stage)
{
    return stage + 1 < operation->stage_count ? operation->stages[stage + 1].start : operation->end;
}

void trace_operation_stage(struct trace_operation *operation, enum trace_level level,
                           enum trace_outcome outcome, uint64_t start)
{
    unsigned count = operation->stage_count;
    start = MAX(start, count ? operation->stages[count - 1].start : operation->start);
    operation->end = MAX(operation->end, start);
    if (count < TRACE_MAX_STAGES)
        operation->stages[operation->stage_count++] = (struct trace_stage){start, level, outcome};
}

void trace_operation_count(struct trace_operation *operation, enum counter counter, unsigned weight,
                           uint64_t end)
{
    g_assert(operation->count_count < TRACE_MAX_COUNTS);
    operation->counts[operation->count_count++] =
        (struct trace_count){MAX(end, operation->start), counter, weight};
    operation->end = MAX(operation->end, end);
}
