#include "cli/trace_options.h"

#include "cli/cli.h"
#include "traces/timeline/chrome.h"

#include <inttypes.h>

/* So many events are 2.5 GB of JSON, and take about 1 GiB in memory. */
enum { MAX_EVENT_LIMIT = 20000000 };

void trace_options_init(struct trace_options *options)
{
    *options = (struct trace_options){
        .output_entries = {{"trace", 0, 0, G_OPTION_ARG_FILENAME, &options->path,
                            "Write a timeline, for 'wavesim view' or Perfetto", "OUT.json"}},
        .selection_entries = {
            {"trace-waves", 0, 0, G_OPTION_ARG_FILENAME, &options->waves,
             "Record these waves: 0-7,64 or all (default: about 32, with the first violation)", "LIST"},
            {"trace-cycles", 0, 0, G_OPTION_ARG_FILENAME, &options->cycles,
             "Record only these cycles; either end may be left out", "FROM-TO"},
            {"trace-limit", 0, 0, G_OPTION_ARG_FILENAME, &options->limit,
             "Stop after about this many events (default: summarise after 1000000)", "N"},
        }};
}

/* "N", or "N-M" where an end that is left out is 0 or `limit`. */
static bool parse_range(const char *text, uint64_t limit, uint64_t *first, uint64_t *last)
{
    g_auto(GStrv) ends = g_strsplit_set(text, "-:", 2);
    uint64_t numbers[] = {0, limit};
    for (unsigned i = 0; ends[i]; i++)
        if ((*g_strstrip(ends[i]) || !ends[1]) && !span_number(span_of(ends[i]), limit, &numbers[i]))
            return false;
    *first = numbers[0];
    *last = ends[0] && ends[1] ? numbers[1] : numbers[0];
    return ends[0] && *first <= *last;
}

bool parse_time_range(const char *option, const char *text, uint64_t *start, uint64_t *end)
{
    if (parse_range(text, TRACE_FOREVER, start, end) && *start < *end)
        return true;
    cli_fail("%s takes a range such as 1000-5000 or 1000-, not '%s'", option, text);
    return false;
}

static bool parse_waves(const char *text, struct trace_selection *selection)
{
    g_auto(GStrv) items = g_strsplit(span_is(span_of(text), "all") ? "0-" : text, ",", 0);
    for (char **item = items; *item; item++) {
        uint64_t first, last;
        if (selection->range_count == TRACE_MAX_WAVE_RANGES || !parse_range(*item, UINT32_MAX, &first, &last))
            return false;
        selection->waves[selection->range_count].first = first;
        selection->waves[selection->range_count++].last = last;
    }
    return selection->range_count > 0;
}

bool trace_options_resolve(struct trace_options *options)
{
    struct trace_selection *selection = &options->selection;
    if (!cli_may_write("--trace", options->path))
        return false;
    if (options->waves && !parse_waves(options->waves, selection)) {
        cli_fail("--trace-waves takes 'all', or up to %d numbers and ranges such as 0-7,64, not '%s'",
                 TRACE_MAX_WAVE_RANGES, options->waves);
        return false;
    }
    uint64_t limit = 0;
    if (!cli_number("--trace-limit", options->limit, 1, MAX_EVENT_LIMIT, &limit))
        return false;
    selection->event_limit = limit;
    return !options->cycles ||
           parse_time_range("--trace-cycles", options->cycles, &selection->start, &selection->end);
}

void trace_options_clear(struct trace_options *options)
{
    g_free(options->path);
    g_free(options->waves);
    g_free(options->cycles);
    g_free(options->limit);
}

void trace_report_extent(const struct trace *trace)
{
    fflush(stdout);
    if (trace->waves->len == 0)
        fprintf(stderr, "wavesim: note: the trace is empty: the run has %u waves and %" PRIu64 " %ss\n",
                trace->run_waves, trace->run_end, trace_unit_names[trace->unit]);
    else if (trace->waves->len < trace->run_waves)
        fprintf(stderr, "wavesim: note: the trace holds %u of %u waves; --trace-waves chooses them\n",
                trace->waves->len, trace->run_waves);
    if (trace_has_summaries(trace))
        fprintf(stderr,
                "wavesim: note: the trace has every instruction from cycle %" PRIu64 " to %" PRIu64
                ", and a summary of the rest; --trace-cycles chooses the detail\n",
                MAX(trace->start, trace->detail_start), MIN(trace->end, trace->detail_end));
    if (trace->is_cut_short)
        fprintf(stderr,
                "wavesim: note: the trace is full at %s %" PRIu64 " of %" PRIu64
                "; see --trace-cycles and --trace-limit\n",
                trace_unit_names[trace->unit], trace->end, trace->run_end);
}

bool trace_options_save(const struct trace_options *options, const struct trace *trace)
{
    g_autoptr(GError) error = NULL;
    if (!trace_save(trace, options->path, &error)) {
        cli_fail("%s", error->message);
        return false;
    }
    trace_report_extent(trace);
    return true;
}
