#include "viz/words.h"

#include <inttypes.h>

enum { LONGEST_TEXT = 1000 };

struct short_text numeral(uint64_t number)
{
    char digits[24];
    int count = g_snprintf(digits, sizeof digits, "%" PRIu64, number);
    struct short_text phrase = {0};
    for (int i = 0, length = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0)
            phrase.text[length++] = ',';
        phrase.text[length++] = digits[i];
    }
    return phrase;
}

G_GNUC_PRINTF(1, 2) static struct short_text phrase_of(const char *format, ...)
{
    struct short_text phrase;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

struct short_text quantity(uint64_t number, const char *noun)
{
    return phrase_of("%s %s%s", numeral(number).text, noun, plural(number));
}

struct short_text duration(const struct trace *trace, uint64_t length)
{
    return quantity(length, trace_unit_names[trace->unit]);
}

struct short_text group_name(const struct trace_wave *wave)
{
    return wave->placement.cu == TRACE_HOST ? phrase_of("host") : phrase_of("CU %u", wave->placement.cu);
}

struct short_text stage_name(struct trace_stage stage)
{
    /* These two hold everything, so a hit is no news. */
    if (stage.outcome == TRACE_PASS || stage.level == TRACE_LDS || stage.level == TRACE_MEMORY)
        return phrase_of("%s", trace_level_names[stage.level]);
    return phrase_of("%s %s", trace_level_names[stage.level], trace_outcome_names[stage.outcome]);
}

struct short_text mnemonic(const char *instruction)
{
    int length = 0;
    while (g_ascii_isgraph(instruction[length]))
        length++;
    return phrase_of("%.*s", length, instruction);
}

struct short_text line_name(const struct trace *trace, uint32_t source, uint32_t number, bool is_bare)
{
    if (TRACE_AT(trace->sources, source, source)->role != SOURCE_LISTING)
        return phrase_of("%s%u", is_bare ? "" : "line ", number);
    struct span offset = trace_line_text(trace, source, number).offset;
    int length = 0;
    while ((size_t)length < offset.length && g_ascii_isgraph(offset.start[length]))
        length++;
    return phrase_of("%.*s", length, offset.start);
}

struct short_text gauge_reading(const struct trace_row *row, double value)
{
    struct short_text reading = phrase_of("%.3g%s", value, row->unit);
    const char *end;
    g_utf8_validate(reading.text, -1, &end);
    reading.text[end - reading.text] = 0;
    return reading;
}

const char *group_remark(const struct trace *trace, uint32_t row)
{
    return TRACE_AT(trace->rows, row, row)->peak > 0 ? trace->bound : NULL;
}

char *words_tidy(struct span text)
{
    text = span_trim(text);
    char *tidy = text_printable((struct span){text.start, MIN(text.length, LONGEST_TEXT)}), *to = tidy;
    for (const char *from = tidy; *from; from++)
        if (!g_ascii_isspace(*from))
            *to++ = *from;
        else if (to > tidy && to[-1] != ' ')
            *to++ = ' ';
    *to = 0;
    return tidy;
}

char *words_statement(const struct trace *trace, uint32_t statement)
{
    const struct trace_statement *traced = TRACE_AT(trace->statements, statement, statement);
    g_autofree char *text = words_tidy(span_of(traced->text));
    return g_strdup_printf("%s  %s", line_name(trace, traced->source, traced->line, false).text, text);
}

char *words_service(const struct trace *trace, const struct trace_operation *operation)
{
    const struct trace_stage *served = operation_served_by(operation);
    const char *scope = TRACE_AT(trace->statements, statement, operation->statement)->scope;
    return g_strconcat(served ? stage_name(*served).text : "", served && scope ? ", " : "", scope, NULL);
}

char *words_extent(const struct trace *trace)
{
    GString *text = g_string_new(duration(trace, trace->run_end).text);
    g_string_append(text, ", ");
    if (trace->waves->len < trace->run_waves)
        g_string_append_printf(text, "%s of ", numeral(trace->waves->len).text);
    g_string_append(text, quantity(trace->run_waves, "wave").text);
    if (trace_has_summaries(trace))
        g_string_append_printf(text, ", in detail from %s to %s",
                               numeral(MAX(trace->start, trace->detail_start)).text,
                               numeral(MIN(trace->end, trace->detail_end)).text);
    if (trace->is_cut_short)
        g_string_append_printf(text, ", recorded until %s", numeral(trace->end).text);
    return g_string_free(text, FALSE);
}

char *words_difference(const struct trace *before, const struct trace *after)
{
    uint64_t low = MIN(before->run_end, after->run_end), high = MAX(before->run_end, after->run_end);
    if (low == high)
        return g_strdup("just as long");
    double percent = 100 * ((double)after->run_end / (double)MAX(before->run_end, 1) - 1);
    return g_strdup_printf("%s %s (%+.1f%%)", duration(after, high - low).text,
                           after->run_end == low ? "shorter" : "longer", percent);
}

char *words_findings(const struct trace *trace)
{
    static const enum severity shown[] = {SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE};
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++) {
        unsigned count = 0;
        for (unsigned j = 0; j < trace->findings->len; j++)
            count += g_str_equal(severity_name(TRACE_AT(trace->findings, finding, j)->severity),
                                 severity_name(shown[i]));
        if (count)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "",
                                   quantity(count, severity_name(shown[i])).text);
    }
    return g_string_free(text, text->len == 0);
}

char *words_timing(const struct summary *summary, const struct trace_finding *finding)
{
    const struct trace *trace = summary->trace;
    struct trace_point use = finding->use, cause = finding->cause;
    if (use.wave == TRACE_NONE || use.time == TRACE_FOREVER)
        return NULL;
    if (!trace_has_point(trace, use))
        return g_strdup_printf(
            "Met in wave number %u at %s %s, which was not recorded; see --trace-waves and --trace-cycles.",
            use.wave, trace_unit_names[trace->unit], numeral(use.time).text);
    if (!trace_has_point(trace, cause) || cause.time > use.time || trace->unit != TRACE_CYCLES)
        return NULL;
    const struct wave_summary *wave = &summary->waves[trace_find_wave(trace, cause.wave)];
    uint32_t operation = summary_operation_at(wave, cause);
    if (operation == TRACE_NONE)
        return NULL;
    uint64_t end = TRACE_AT(wave->wave->operations, operation, operation)->end;
    if (end > use.time)
        return g_strdup_printf("In this run the cause is in flight at the use, with %s to go.",
                               duration(trace, end - use.time).text);
    return g_strdup_printf(
        "In this run the cause completes %s before the use; the finding does not depend on timing.",
        duration(trace, use.time - end).text);
}
