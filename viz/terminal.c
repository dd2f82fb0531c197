#include "viz/terminal.h"

#include "viz/words.h"

#include <math.h>

enum { NAME_COLUMNS = 15, MOST_LANES = 6, MOST_STALLS = 5, MOST_FINDINGS = 20 };

static const char level_marks[TRACE_LEVEL_COUNT] = {
    [TRACE_QUEUED] = '-', [TRACE_LDS] = 'd', [TRACE_SCALAR_CACHE] = 'k', [TRACE_GL0] = 'a',
    [TRACE_GL1] = 'b',    [TRACE_GL2] = 'c', [TRACE_MALL] = 'l',         [TRACE_MEMORY] = 'm',
};

static char activity_mark(unsigned activity)
{
    static const char marks[ACTIVITY_COUNT] = {
        [COUNTER_LOAD] = 'L',     [COUNTER_STORE] = 'S', [COUNTER_DS] = 'D',  [COUNTER_KM] = 'K',
        [COUNTER_SAMPLE] = 'P',   [COUNTER_BVH] = 'V',   [COUNTER_EXP] = 'E', [STALL_BARRIER] = 'B',
        [STALL_DEPENDENCY] = '.', [STALL_BUSY] = ':',    [STALL_OTHER] = '~', [ACTIVITY_ISSUE] = '#',
    };
    return marks[activity] ? marks[activity] : 'W';
}

struct printer {
    const struct view *view;
    const struct pane *pane;
    GString *out;
    bool colour;
    unsigned width;
    char *cells;       /* The row being made, */
    uint32_t *colours; /* and their colours, or 0. */
};

static double column_time(const struct printer *printer, unsigned column)
{
    const struct view *view = printer->view;
    return axis_time(&view->axis, view->left + (view->right - view->left) * column / printer->width);
}

/* May be out of range. */
static int64_t column_of(const struct printer *printer, double time)
{
    const struct view *view = printer->view;
    return (int64_t)floor((axis_position(&view->axis, time) - view->left) / (view->right - view->left) *
                          printer->width);
}

static void set_cell(const struct printer *printer, int64_t column, char mark, uint32_t colour)
{
    if (column < 0 || column >= printer->width)
        return;
    printer->cells[column] = mark;
    printer->colours[column] = printer->colour ? colour : 0;
}

/* Prints the cells after a name, and blanks them. */
static void end_row(const struct printer *printer, unsigned indent, const char *name)
{
    GString *out = printer->out;
    g_autofree char *shown =
        g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), NAME_COLUMNS - 1 - indent));
    g_string_append_printf(out, "%*s%s%*s", indent, "", shown,
                           (int)(NAME_COLUMNS - indent - g_utf8_strlen(shown, -1)), "");
    for (unsigned i = 0; i < printer->width; i++) {
        uint32_t colour = printer->colours[i];
        if (colour && (i == 0 || colour != printer->colours[i - 1]))
            g_string_append_printf(out, "\033[38;2;%u;%u;%um", colour >> 16, colour >> 8 & 255, colour & 255);
        g_string_append_c(out, printer->cells[i]);
        if (colour && (i + 1 == printer->width || !printer->colours[i + 1]))
            g_string_append(out, "\033[0m");
    }
    while (out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
    for (unsigned i = 0; i < printer->width; i++)
        set_cell(printer, i, ' ', 0);
}

static void write_ruler(const struct printer *printer)
{
    const struct view *view = printer->view;
    double spacing = (double)strlen(numeral((uint64_t)view->axis.end).text) + 4;
    g_autoptr(GArray) ticks = axis_ticks(&view->axis, view->left, view->right,
                                         (view->right - view->left) * spacing / printer->width);
    for (unsigned i = 0; i < printer->width; i++) {
        double middle =
            axis_position(&view->axis, (column_time(printer, i) + column_time(printer, i + 1)) / 2);
        const struct fold *fold = axis_fold_after(&view->axis, middle);
        set_cell(printer, i, fold && fold->left <= middle ? '>' : ' ', 0);
    }
    for (unsigned i = 0; i < ticks->len; i++) {
        uint64_t time = g_array_index(ticks, uint64_t, i);
        g_autofree char *label = g_strconcat("|", numeral(time).text, NULL);
        int64_t column = column_of(printer, (double)time);
        for (int j = 0; label[j] && column + (int64_t)strlen(label) <= printer->width; j++)
            set_cell(printer, column + j, label[j], 0);
    }
    end_row(printer, 0, trace_unit_names[printer->pane->trace->unit]);
}

static void mark_point(const struct printer *printer, const struct trace_wave *wave, struct trace_point point,
                       char mark)
{
    if (point.wave == wave->placement.number && trace_has_point(printer->pane->trace, point))
        set_cell(printer, column_of(printer, (double)point.time + 0.5), mark, COLOUR_VIOLATION);
}

static void write_slices(const struct printer *printer, const struct wave_summary *wave)
{
    for (unsigned i = 0; i < printer->width; i++) {
        struct time_tally tally = summary_tally(wave, column_time(printer, i), column_time(printer, i + 1));
        unsigned activity = tally_main_stall(&tally);
        /* A brief instruction still shows among the short stalls that follow it. */
        if (tally.time[ACTIVITY_ISSUE] * (activity > STALL_BARRIER ? 4 : 1) >= tally.time[activity])
            activity = ACTIVITY_ISSUE;
        if (tally.time[activity] > 0)
            set_cell(printer, i, activity_mark(activity),
                     activity <= STALL_BARRIER ? activity_colour(activity) : 0);
    }
    const GArray *findings = printer->pane->trace->findings;
    for (unsigned i = 0; i < MIN(findings->len, MOST_FINDINGS); i++)
        mark_point(printer, wave->wave, TRACE_AT(findings, finding, i)->cause, '*');
    for (unsigned i = 0; i < MIN(findings->len, MOST_FINDINGS); i++)
        mark_point(printer, wave->wave, TRACE_AT(findings, finding, i)->use, '!');
    end_row(printer, 1, wave->wave->name);
}

static void write_lane(const struct printer *printer, const struct wave_summary *wave, unsigned number)
{
    const GArray *lane = wave->lanes[number];
    bool is_used = false;
    for (unsigned i = 0, next = 0; i < printer->width; i++) {
        double start = column_time(printer, i), end = column_time(printer, i + 1);
        next = lane_entry_after(lane, next, start);
        if (next == lane->len || (double)g_array_index(lane, struct lane_entry, next).start >= end)
            continue;
        const struct trace_operation *operation = TRACE_AT(
            wave->wave->operations, operation, g_array_index(lane, struct lane_entry, next).operation);
        enum trace_level level = TRACE_QUEUED;
        for (unsigned stage = 0; stage < operation->stage_count; stage++)
            if ((double)operation->stages[stage].start <= MAX((start + end) / 2, (double)operation->start))
                level = operation->stages[stage].level;
        set_cell(printer, i, level_marks[level], 0);
        is_used = true;
    }
    if (is_used)
        end_row(printer, 3, "in flight");
}

static void write_counter(const struct printer *printer, const struct trace_wave *wave, enum counter counter)
{
    for (unsigned i = 0; i < printer->width; i++) {
        double time = (column_time(printer, i) + column_time(printer, i + 1)) / 2;
        bool is_recorded =
            time >= 0 && time < (double)MIN(printer->pane->trace->end, printer->pane->trace->detail_end);
        unsigned value = is_recorded ? trace_counter_at(wave, counter, (uint64_t)time) : 0;
        if (value)
            set_cell(printer, i, "0123456789+"[MIN(value, 10)], activity_colour(counter));
    }
    end_row(printer, 3, printer->pane->trace->counter_names[counter]);
}

/* A gauge is in tenths of its peak. */
static void write_bars(const struct printer *printer, const struct trace_row *row)
{
    for (unsigned i = 0; i < printer->width; i++) {
        double start = column_time(printer, i), end = column_time(printer, i + 1),
               mean = row_mean(row, start, end);
        if (mean <= 0)
            continue;
        const struct trace_bar *bar = TRACE_AT(row->bars, bar, row_bar_after(row, start));
        if (row->peak > 0)
            set_cell(printer, i, "_123456789+"[lround(10 * MIN(mean / row->peak, 1))], 0);
        else
            set_cell(printer, i, (double)bar->start >= start ? '[' : bar->is_recorded ? '#' : '=', 0);
    }
    end_row(printer, 1, row->name);
}

static void write_row(const struct printer *printer, const struct pane_row *row)
{
    if (row->kind == ROW_HEADING && !printer->pane->is_closed[row->index])
        end_row(printer, 0, TRACE_AT(printer->pane->trace->rows, row, row->index)->group);
    else if (row->kind == ROW_BARS)
        write_bars(printer, TRACE_AT(printer->pane->trace->rows, row, row->index));
    if (row->wave == TRACE_NONE)
        return;
    const struct wave_summary *wave = &printer->pane->summary->waves[row->wave];
    if (row->kind == ROW_GROUP)
        end_row(printer, 0, group_name(wave->wave).text);
    else if (row->kind == ROW_WAVE)
        write_slices(printer, wave);
    else if (row->kind == ROW_COUNTER)
        write_counter(printer, wave->wave, row->index);
    for (unsigned lane = 0; row->kind == ROW_OPERATIONS && lane < MIN(wave->wave->lane_count, MOST_LANES);
         lane++)
        write_lane(printer, wave, lane);
}

static void start_key_line(const struct printer *printer, const char *heading)
{
    g_string_append_printf(printer->out, "\n%-*s", NAME_COLUMNS - 2, heading);
}

/* Adds an entry to a line of the key, or starts another line. */
static void write_key_entry(const struct printer *printer, char mark, const char *meaning)
{
    GString *out = printer->out;
    size_t used = out->str + out->len - (char *)memrchr(out->str, '\n', out->len);
    if (used + strlen(meaning) + 3 > NAME_COLUMNS + printer->width)
        start_key_line(printer, "");
    g_string_append_printf(out, "  %c %s", mark, meaning);
}

static bool shows_gauges(const struct pane *pane)
{
    for (unsigned i = 0; i < pane->rows->len; i++)
        if (pane_row(pane, i)->kind == ROW_BARS &&
            TRACE_AT(pane->trace->rows, row, pane_row(pane, i)->index)->peak > 0)
            return true;
    return false;
}

static void write_key(const struct printer *printer)
{
    const struct summary *summary = printer->pane->summary;
    start_key_line(printer, "waves:");
    for (unsigned activity = ACTIVITY_COUNT; activity-- > 0;)
        if (summary->activities >> activity & 1)
            write_key_entry(printer, activity_mark(activity), trace_activity_name(summary->trace, activity));
    if (summary->trace->findings->len) {
        write_key_entry(printer, '!', "violation");
        write_key_entry(printer, '*', "its cause");
    }
    if (printer->view->axis.folds->len)
        write_key_entry(printer, '>', "compressed time");
    if (summary->has_tasks) {
        start_key_line(printer, "streams:");
        write_key_entry(printer, '[', "work starts");
        write_key_entry(printer, '=', "and goes on");
        write_key_entry(printer, '#', "the launch that is recorded");
    }
    if (shows_gauges(printer->pane)) {
        start_key_line(printer, "GPU:");
        write_key_entry(printer, '_', "nearly idle");
        write_key_entry(printer, '5', "tenths of the peak");
        write_key_entry(printer, '+', "at the peak");
    }
    if (summary->levels)
        start_key_line(printer, "in flight:");
    for (unsigned level = 0; level < TRACE_LEVEL_COUNT; level++)
        if (summary->levels >> level & 1)
            write_key_entry(printer, level_marks[level], trace_level_names[level]);
    g_string_append_c(printer->out, '\n');
}

static void write_stalls(const struct summary *summary, GString *out)
{
    const struct trace *trace = summary->trace;
    if (summary->costly_lines->len)
        g_string_append_printf(out, "\nCostliest stalls, in %ss over %s:\n", trace_unit_names[trace->unit],
                               quantity(trace->waves->len, "wave").text);
    for (unsigned i = 0; i < MIN(summary->costly_lines->len, MOST_STALLS); i++) {
        uint32_t line = g_array_index(summary->costly_lines, uint32_t, i);
        const struct trace_wave *wave = summary->waves[summary->lines[line].longest_wave].wave;
        const struct trace_slice *stall = summary_longest_stall(summary, line);
        g_autofree char *statement = words_statement(trace, stall->statement);
        const char *origin = TRACE_AT(trace->statements, statement, stall->statement)->origin;
        g_string_append_printf(out, "%*s  %s%s%s\n", NAME_COLUMNS - 2,
                               numeral(summary->lines[line].stalled).text, statement, origin ? "  ; " : "",
                               origin ? origin : "");
        const struct trace_wait *wait = stall->is_summary ? NULL : wave_wait_of(wave, stall);
        if (!wait || wait->released_by == TRACE_NONE)
            continue;
        const struct trace_operation *operation = TRACE_AT(wave->operations, operation, wait->released_by);
        g_autofree char *holder = words_statement(trace, operation->statement);
        g_autofree char *service = words_service(trace, operation);
        g_string_append_printf(out, "%*s  held by %s%s%s\n", NAME_COLUMNS, "", holder, *service ? ": " : "",
                               service);
    }
}

static void write_steps(const GArray *steps, GString *out)
{
    if (steps->len)
        g_string_append(out, "\nSteps:\n");
    for (unsigned i = 0; i < steps->len; i++) {
        const struct trace_note *note = TRACE_AT(steps, note, i);
        g_string_append_printf(out, "%4u. at %s: %s%s\n", i + 1, numeral(note->time).text, note->text,
                               note->is_weak ? " (weak)" : "");
    }
}

static void write_point(const struct trace *trace, const char *role, struct trace_point point, GString *out)
{
    if (!trace_has_point(trace, point))
        return;
    g_autofree char *statement = words_statement(trace, point.statement);
    const struct trace_wave *wave = trace->waves->pdata[trace_find_wave(trace, point.wave)];
    g_string_append_printf(out, "  %s %s, %s %s, %s\n", role, wave->name, trace_unit_names[trace->unit],
                           numeral(point.time).text, statement);
}

static void write_findings(const struct summary *summary, GString *out)
{
    const struct trace *trace = summary->trace;
    for (unsigned i = 0; i < MIN(trace->findings->len, MOST_FINDINGS); i++) {
        const struct trace_finding *finding = TRACE_AT(trace->findings, finding, i);
        g_string_append_printf(out, "\n%s: %s [%s]\n", severity_name(finding->severity), finding->message,
                               finding->rule);
        write_point(trace, "* cause:", finding->cause, out);
        write_point(trace, "  at:   ", finding->site, out);
        write_point(trace, "! use:  ", finding->use, out);
        g_autofree char *timing = words_timing(summary, finding);
        if (timing)
            g_string_append_printf(out, "  %s\n", timing);
        for (unsigned j = 0; j < finding->notes->len; j++)
            g_string_append_printf(out, "  %s\n", (const char *)finding->notes->pdata[j]);
    }
    if (trace->findings->len > MOST_FINDINGS)
        g_string_append_printf(out, "\n%s not shown\n",
                               quantity(trace->findings->len - MOST_FINDINGS, "more finding").text);
}

static void write_pane(const struct printer *printer)
{
    const struct trace *trace = printer->pane->trace;
    g_autofree char *extent = words_extent(trace);
    g_string_append_printf(printer->out, "%s: %s (%s)\n\n", trace->title, trace->subtitle, extent);
    write_ruler(printer);
    for (unsigned i = 0; i < printer->pane->rows->len; i++)
        write_row(printer, pane_row(printer->pane, i));
    write_key(printer);
    if (trace->bound)
        g_string_append_printf(printer->out, "\n%s\n", trace->bound);
    if (trace->unit == TRACE_CYCLES)
        write_stalls(printer->pane->summary, printer->out);
    write_steps(printer->pane->summary->steps, printer->out);
    write_findings(printer->pane->summary, printer->out);
}

void terminal_write(const struct view *view, unsigned columns, bool colour, GString *out)
{
    unsigned width = MAX(columns, TERMINAL_MIN_COLUMNS) - NAME_COLUMNS;
    g_autofree char *cells = g_strnfill(width, ' ');
    g_autofree uint32_t *colours = g_new0(uint32_t, width);
    for (unsigned i = 0; i < view->pane_count; i++) {
        g_string_append(out, i ? "\n" : "");
        write_pane(&(struct printer){view, &view->panes[i], out, colour, width, cells, colours});
    }
    if (view->pane_count > 1) {
        g_autofree char *difference = words_difference(view->panes[0].trace, view->panes[1].trace);
        g_string_append_printf(out, "\nThe second run is %s.\n", difference);
    }
}
