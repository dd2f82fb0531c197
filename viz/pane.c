#include "viz/pane.h"

#include "base/sorted.h"

enum { GROUP_HEIGHT = 22, GAUGE_HEIGHT = 20, COUNTER_HEIGHT = 44, MOST_FULL_LANES = 6, MOST_NOTE_TIERS = 12 };

/* Just enough for a label inside each bar. */
enum { THIN_LANE_HEIGHT = 14, MOST_THIN_LANES = 20 };

void pane_init(struct pane *pane, const struct trace *trace)
{
    *pane = (struct pane){
        .trace = trace,
        .summary = summary_new(trace),
        .waves = g_new0(struct wave_state, trace->waves->len),
        .is_closed = g_new0(bool, trace->rows->len),
        .rows = g_array_new(FALSE, FALSE, sizeof(struct pane_row)),
        .end = (double)trace->end,
        .selected_line = TRACE_NONE,
    };
    pane->matches = g_new0(bool, pane->summary->line_count);
}

void pane_clear(struct pane *pane)
{
    summary_free(pane->summary);
    g_array_unref(pane->rows);
    g_free(pane->waves);
    g_free(pane->is_closed);
    g_free(pane->matches);
}

static void add_row(struct pane *pane, enum row_kind kind, uint32_t wave, uint32_t index, unsigned height)
{
    g_array_append_val(pane->rows, ((struct pane_row){kind, wave, index, pane->height, (float)height}));
    pane->height += height;
}

unsigned pane_count_flags(const struct pane *pane, uint32_t wave)
{
    uint32_t number = pane_wave(pane, wave)->placement.number;
    const struct trace_finding *finding = pane->finding;
    if (!finding)
        return 0;
    return (finding->use.wave == number && trace_has_point(pane->trace, finding->use)) +
           (finding->cause.wave == number && trace_has_point(pane->trace, finding->cause)) +
           (finding->site.wave == number && trace_has_point(pane->trace, finding->site));
}

static bool is_in_use(const struct pane *pane, const struct trace_wave *wave, enum counter counter)
{
    const GArray *samples = wave->samples[counter];
    uint64_t start = (uint64_t)MAX(pane->start, 0), end = (uint64_t)MAX(pane->end, 0);
    return samples &&
           (trace_counter_at(wave, counter, start) > 0 ||
            TRACE_COUNT_UNTIL(samples, sample, time, start) < TRACE_COUNT_UNTIL(samples, sample, time, end));
}

static void add_wave_rows(struct pane *pane, uint32_t index)
{
    const struct trace_wave *wave = pane_wave(pane, index);
    unsigned flags = pane_count_flags(pane, index);
    if (flags)
        add_row(pane, ROW_FLAGS, index, 0, flags * FLAG_HEIGHT + 2 * ROW_PADDING);
    pane->waves[index].row = pane->rows->len;
    add_row(pane, ROW_WAVE, index, 0, WAVE_HEIGHT);
    if (!pane->waves[index].is_expanded)
        return;
    unsigned lanes = summary_lanes_between(&pane->summary->waves[index], pane->start, pane->end);
    if (lanes)
        add_row(
            pane, ROW_OPERATIONS, index, 0,
            MAX(MIN(lanes, MOST_FULL_LANES) * LANE_HEIGHT, MIN(lanes, MOST_THIN_LANES) * THIN_LANE_HEIGHT) +
                ROW_PADDING);
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        if (is_in_use(pane, wave, counter))
            add_row(pane, ROW_COUNTER, index, counter, COUNTER_HEIGHT);
    if (wave->notes->len)
        add_row(pane, ROW_NOTES, index, 0,
                MIN(wave->notes->len, MOST_NOTE_TIERS) * NOTE_HEIGHT + 2 * ROW_PADDING);
}

static uint32_t cu_of(const struct pane *pane, uint32_t wave)
{
    return pane_wave(pane, wave)->placement.cu;
}

static bool shares_cu(const struct pane *pane, uint32_t wave, struct trace_point point)
{
    uint32_t other = trace_find_wave(pane->trace, point.wave);
    return other != TRACE_NONE && cu_of(pane, other) == cu_of(pane, wave);
}

/* Waves are shown in order of these, from the left. */
struct rank {
    bool is_other_cu;
    uint32_t cu;
    bool is_other_wave;
    uint32_t wave;
};

static int compare_ranks(const void *a, const void *b)
{
    const struct rank *left = a, *right = b;
    int order = COMPARE(left->is_other_cu, right->is_other_cu);
    order = order ? order : COMPARE(left->cu, right->cu);
    order = order ? order : COMPARE(left->is_other_wave, right->is_other_wave);
    return order ? order : COMPARE(left->wave, right->wave);
}

static GArray *rank_waves(const struct pane *pane)
{
    GArray *ranks = g_array_new(FALSE, FALSE, sizeof(struct rank));
    const struct trace_finding *finding = pane->finding;
    for (uint32_t wave = 0; wave < pane->trace->waves->len; wave++) {
        bool is_involved =
            finding && (shares_cu(pane, wave, finding->use) || shares_cu(pane, wave, finding->cause));
        g_array_append_val(
            ranks, ((struct rank){!is_involved, cu_of(pane, wave), !pane_count_flags(pane, wave), wave}));
    }
    g_array_sort(ranks, compare_ranks);
    return ranks;
}

/* `lowest` maps a workgroup to 1 + the last of its waves so far. */
static void link_workgroup(struct pane *pane, uint32_t wave, GHashTable *lowest)
{
    void *workgroup = GUINT_TO_POINTER(pane_wave(pane, wave)->placement.workgroup);
    uint32_t above = GPOINTER_TO_UINT(g_hash_table_lookup(lowest, workgroup));
    if (above) {
        pane->waves[wave].above = above - 1;
        pane->waves[above - 1].below = wave;
    }
    g_hash_table_insert(lowest, workgroup, GUINT_TO_POINTER(wave + 1));
}

/* Those of streams and launches come first, as they hold the rest. */
static void add_rows_of_bars(struct pane *pane, bool gauges)
{
    const struct trace_row *rows = (const struct trace_row *)pane->trace->rows->data;
    for (uint32_t i = 0, first = 0; i < pane->trace->rows->len; i++) {
        first = rows[i].group == rows[first].group ? first : i;
        if ((rows[first].peak > 0) != gauges)
            continue;
        if (i == first)
            add_row(pane, ROW_HEADING, TRACE_NONE, i, GROUP_HEIGHT);
        if (!pane->is_closed[first])
            add_row(pane, ROW_BARS, TRACE_NONE, i, gauges ? GAUGE_HEIGHT : WAVE_HEIGHT);
    }
}

void pane_build_rows(struct pane *pane)
{
    g_array_set_size(pane->rows, 0);
    pane->height = 0;
    add_rows_of_bars(pane, false);
    add_rows_of_bars(pane, true);
    g_autoptr(GArray) ranks = rank_waves(pane);
    g_autoptr(GHashTable) lowest = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0, group = 0; i < ranks->len; i++) {
        uint32_t wave = g_array_index(ranks, struct rank, i).wave;
        if (i == 0 || cu_of(pane, wave) != cu_of(pane, pane_row(pane, group)->wave)) {
            group = pane->rows->len;
            add_row(pane, ROW_GROUP, wave, 0, GROUP_HEIGHT);
        }
        g_array_index(pane->rows, struct pane_row, group).index++;
        struct wave_state *state = &pane->waves[wave];
        state->row = group;
        state->above = state->below = TRACE_NONE;
        if (!state->is_hidden) {
            add_wave_rows(pane, wave);
            link_workgroup(pane, wave, lowest);
        }
    }
}

void pane_hide_group(struct pane *pane, uint32_t wave, bool hidden)
{
    for (uint32_t i = 0; i < pane->trace->waves->len; i++)
        if (cu_of(pane, i) == cu_of(pane, wave))
            pane->waves[i].is_hidden = hidden;
}

uint32_t pane_row_below(const struct pane *pane, double y)
{
    uint32_t low = 0, high = pane->rows->len;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (pane_row(pane, middle)->top + pane_row(pane, middle)->height <= y)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool pane_line_is_sought(const struct pane *pane, uint32_t line, bool by_search)
{
    uint32_t origin = pane->summary->lines[line].origin;
    return (by_search ? pane->matches[line] : line == pane->selected_line) ||
           (origin != TRACE_NONE && (by_search ? pane->matches[origin] : origin == pane->selected_line));
}

bool pane_is_marked(const struct pane *pane, uint32_t statement)
{
    uint32_t line = summary_line_of(pane->summary, statement);
    return pane_line_is_sought(pane, line, false) || pane_line_is_sought(pane, line, true);
}

void pane_scroll(struct pane *pane, double points)
{
    pane->scroll = MAX(MIN(pane->scroll + points, pane->height - pane->rows_box.height), 0);
}

void pane_reveal_wave(struct pane *pane, uint32_t wave)
{
    uint32_t first = pane->waves[wave].row, last = first;
    while (first > 0 && pane_row(pane, first - 1)->wave == wave)
        first--;
    while (last + 1 < pane->rows->len && pane_row(pane, last + 1)->wave == wave)
        last++;
    double bottom = pane_row(pane, last)->top + pane_row(pane, last)->height;
    pane->scroll = MIN(MAX(pane->scroll, bottom - pane->rows_box.height), pane_row(pane, first)->top);
    pane_scroll(pane, 0);
}

uint32_t pane_source_capacity(const struct pane *pane, enum code_side side)
{
    return (uint32_t)MAX(pane->columns[side].box.height / LINE_HEIGHT, 1);
}

void pane_scroll_source(struct pane *pane, enum code_side side, int64_t lines)
{
    int64_t last_top = (int64_t)pane->summary->sides[side].count - pane_source_capacity(pane, side);
    pane->columns[side].top = MAX(MIN(pane->columns[side].top + lines, last_top), 0);
}

static uint32_t top_line(const struct pane *pane, enum code_side side)
{
    return pane->summary->sides[side].first + pane->columns[side].top;
}

void pane_centre_lines(struct pane *pane, uint32_t line, uint32_t other)
{
    enum code_side side = summary_side_of(pane->summary, line);
    int64_t capacity = pane_source_capacity(pane, side), first = MIN(line, other), last = MAX(line, other);
    if (last - first >= capacity)
        first = last = line;
    pane_scroll_source(pane, side, (first + last + 2 - capacity) / 2 - top_line(pane, side));
}

void pane_reveal_line(struct pane *pane, uint32_t line)
{
    for (; line != TRACE_NONE; line = pane->summary->lines[line].origin) {
        enum code_side side = summary_side_of(pane->summary, line);
        if (line - top_line(pane, side) >= pane_source_capacity(pane, side))
            pane_centre_lines(pane, line, line);
    }
}

void pane_expand_wave(struct pane *pane, uint32_t wave)
{
    pane_hide_group(pane, wave, false);
    pane->waves[wave].is_expanded = true;
}

void pane_expand_finding(struct pane *pane, const struct trace_finding *finding)
{
    pane->finding = finding;
    if (trace_has_point(pane->trace, finding->use))
        pane_expand_wave(pane, trace_find_wave(pane->trace, finding->use.wave));
    if (trace_has_point(pane->trace, finding->cause))
        pane_expand_wave(pane, trace_find_wave(pane->trace, finding->cause.wave));
}
