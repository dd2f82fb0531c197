#include "tests/support/unit.h"
#include "tests/viz/sample.h"
#include "traces/timeline/chrome.h"

static const struct trace_wave *wave_at(const struct trace *trace, unsigned index)
{
    return trace->waves->pdata[index];
}

static unsigned line_of(const struct trace *trace, uint32_t statement)
{
    return TRACE_AT(trace->statements, statement, statement)->line;
}

static char *stored(const struct trace *trace)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    trace_write(trace, stream);
    fclose(stream);
    return text;
}

static struct trace *restored(const char *text, size_t size, struct problems *problems)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, size);
    return trace_read(bytes, "test.json", problems);
}

LOOP_TEST(counters_agree_with_what_the_machine_saw_at_each_wait, 10)
{
    struct trace_selection window = {.start = _i % 2 ? 700 : 0, .end = _i % 2 ? 3000 : 0};
    struct trace *trace = sample_trace((struct sample_trace){_i, 2, 10, .selection = window});
    for (unsigned i = 0; i < trace->waves->len; i++) {
        const struct trace_wave *wave = wave_at(trace, i);
        ck_assert_uint_gt(wave->waits->len, 3);
        for (unsigned j = 0; j < wave->waits->len; j++) {
            const struct trace_wait *wait = TRACE_AT(wave->waits, wait, j);
            ck_assert_uint_eq(trace_counter_at(wave, wait->counter, wait->start), wait->value);
        }
    }
    trace_free(trace);
}

LOOP_TEST(a_wait_is_released_by_the_operation_that_it_needs, 10)
{
    struct trace *trace = sample_trace((struct sample_trace){_i, 1, 10});
    const struct trace_wave *wave = wave_at(trace, 0);
    for (unsigned i = 0; i < wave->waits->len; i++) {
        const struct trace_wait *wait = TRACE_AT(wave->waits, wait, i);
        ck_assert_int_eq(wait->released_by != TRACE_NONE, wait->value > wait->threshold);
        if (wait->released_by == TRACE_NONE)
            continue;
        const struct trace_operation *operation = TRACE_AT(wave->operations, operation, wait->released_by);
        ck_assert_uint_eq(operation->end, wait->end);
        if (wait->threshold == 1)
            ck_assert_uint_eq(line_of(trace, operation->statement), SAMPLE_FIRST_LINE + SAMPLE_LOAD_A);
    }
    trace_free(trace);
}

TEST(operations_in_one_lane_do_not_overlap)
{
    struct trace *trace = sample_trace((struct sample_trace){1, 1, 50});
    const struct trace_wave *wave = wave_at(trace, 0);
    uint64_t ends[TRACE_MAX_LANES] = {0};
    for (unsigned i = 0; i < wave->operations->len; i++) {
        const struct trace_operation *operation = TRACE_AT(wave->operations, operation, i);
        ck_assert_uint_le(ends[operation->lane], operation->start);
        ends[operation->lane] = operation->end;
    }
    ck_assert_uint_eq(wave->lane_count, 2);
    trace_free(trace);
}

TEST(the_default_is_the_first_waves)
{
    struct trace *trace = sample_trace((struct sample_trace){1, 20, 1});
    ck_assert_uint_eq(trace->waves->len, TRACE_DEFAULT_WAVES);
    ck_assert_uint_eq(trace->run_waves, 80);
    ck_assert_uint_eq(wave_at(trace, TRACE_DEFAULT_WAVES - 1)->placement.number, TRACE_DEFAULT_WAVES - 1);
    trace_free(trace);
}

TEST(chosen_waves_and_cycles_are_recorded)
{
    struct trace_selection selection = {{{1, 2}, {70, 70}}, 2, 1000, 2000};
    struct trace *trace = sample_trace((struct sample_trace){1, 20, 20, .selection = selection});
    ck_assert_uint_eq(trace->waves->len, 3);
    ck_assert_uint_eq(trace_find_wave(trace, 70), 2);
    ck_assert_uint_eq(trace->start, 1000);
    ck_assert_uint_eq(trace->end, 2000);
    const GArray *slices = wave_at(trace, 0)->slices;
    ck_assert_uint_gt(TRACE_AT(slices, slice, 0)->end, 1000);
    ck_assert_uint_lt(TRACE_AT(slices, slice, slices->len - 1)->start, 2000);
    /* Barriers are numbered from the wave's start, so that waves agree. */
    ck_assert_uint_gt(TRACE_AT(wave_at(trace, 0)->barriers, barrier, 0)->number, 0);
    trace_free(trace);
}

TEST(a_full_trace_stops_and_says_so)
{
    struct trace *trace = sample_trace((struct sample_trace){1, 1, 1000, .selection.event_limit = 2000});
    ck_assert(trace->is_cut_short);
    ck_assert_uint_lt(trace->end, trace->run_end / 20);
    g_autofree char *text = stored(trace);
    g_auto(GStrv) events = g_strsplit(text, "\n", 0);
    ck_assert_double_eq_tol(g_strv_length(events), 2000, 300);
    trace_free(trace);
}

TEST(findings_join_use_and_cause_with_errors_first)
{
    struct trace *trace = sample_trace((struct sample_trace){1, 1, 3, true});
    const struct trace_finding *early = TRACE_AT(trace->findings, finding, 0), *race = early + 1;
    ck_assert_str_eq(early->rule, "missing-wait");
    ck_assert_str_eq(early->notes->pdata[0], "line 5: v2 is loaded here");
    ck_assert_uint_eq(line_of(trace, early->use.statement), SAMPLE_FIRST_LINE + SAMPLE_USE_B);
    /* The cause is the load of the last iteration. */
    const struct trace_wave *wave = wave_at(trace, 3);
    ck_assert_uint_eq(early->cause.time,
                      TRACE_AT(wave->operations, operation, wave->operations->len - 3)->start);
    ck_assert_uint_eq(race->use.wave, 3);
    ck_assert_uint_eq(race->cause.wave, 0);
    ck_assert(trace_has_point(trace, race->cause));
    trace_free(trace);
}

LOOP_TEST(a_second_recording_shows_a_violation_that_the_first_missed, 2)
{
    struct sample_trace sample = _i ? (struct sample_trace){1, 1, 400, true, .selection.event_limit = 10000}
                                    : (struct sample_trace){1, 20, 2, true};
    struct trace *first = sample_trace(sample);
    ck_assert(!trace_has_point(first, TRACE_AT(first->findings, finding, 0)->use));
    ck_assert(trace_selection_refocus(&sample.selection, first));
    struct trace *second = sample_trace(sample);
    ck_assert(trace_has_point(second, TRACE_AT(second->findings, finding, 0)->use));
    ck_assert(trace_has_point(second, TRACE_AT(second->findings, finding, 0)->cause));
    ck_assert(!trace_selection_refocus(&sample.selection, second));
    trace_free(first);
    trace_free(second);
}

LOOP_TEST(a_trace_that_is_read_is_written_the_same, 4)
{
    struct trace *trace =
        sample_trace((struct sample_trace){_i, 1 + 4 * _i, 12, true, .selection.start = _i == 1 ? 500 : 0});
    g_autofree char *text = stored(trace);
    struct problems problems = {0};
    struct trace *copy = restored(text, strlen(text), &problems);
    ck_assert_msg(copy, "%s", problems.kept[0].message);
    g_autofree char *again = stored(copy);
    ck_assert(g_str_equal(text, again));
    trace_free(trace);
    trace_free(copy);
}

LOOP_TEST(source_text_survives_whatever_it_holds, 20)
{
    static const char *const pieces[] = {"\"",   "\\",       "\r\n",    "\n",  "\t",      "é",  "😀",
                                         "\xff", "\xe2\x82", "\033[2J", "]},", "\\u0000", "%s", ""};
    struct trace *trace = sample_trace((struct sample_trace){1, 1, 1});
    GString *source = TRACE_AT(trace->sources, source, 0)->text;
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    /* Early seeds leave out what is not UTF-8, so that pieces of text reach their greatest length. */
    for (int i = 0; i < 1500 * _i; i++) {
        const char *piece = pieces[g_rand_int_range(random, 0, _i < 15 ? 7 : G_N_ELEMENTS(pieces))];
        g_string_append_len(source, piece, (gssize)MAX(strlen(piece), 1));
    }
    g_autofree char *text = stored(trace);
    ck_assert(g_utf8_validate(text, -1, NULL));
    struct trace *copy = restored(text, strlen(text), &(struct problems){0});
    ck_assert(g_string_equal(TRACE_AT(copy->sources, source, 0)->text, source));
    trace_free(trace);
    trace_free(copy);
}

TEST(a_trace_cut_off_anywhere_is_called_truncated)
{
    struct trace *trace = sample_trace((struct sample_trace){1, 1, 1, true});
    g_autofree char *text = stored(trace);
    size_t length = strlen(text);
    for (size_t size = strlen("{\"traceEvents\""); size < length - 1;
         size += size < 600 || size > length - 200 ? 1 : 211) {
        struct problems problems = {0};
        ck_assert_ptr_null(restored(text, size, &problems));
        ck_assert_msg(strstr(problems.kept[0].message, "truncated"), "%zu: %s", size,
                      problems.kept[0].message);
        problems_clear(&problems);
    }
    trace_free(trace);
}

TEST(code_with_no_text_gets_a_listing)
{
    struct program *program = unit_program(NULL, "start:\n s_nop 0\n.Lagain:\n s_branch .Lagain\n");
    program->statements[0].line = program->statements[1].line = 0;
    struct recorder *recorder = recorder_new(NULL, TRACE_CYCLES);
    track_instruction(recorder_add_wave(recorder, program, (struct trace_placement){0}, NULL), 1, 0, 1);
    struct trace *trace = recorder_finish(recorder, "", "", 1, NULL);
    ck_assert_str_eq(TRACE_AT(trace->sources, source, 0)->text->str,
                     "start:\n+0x0\ts_nop 0\n.Lagain:\n+0x4\ts_branch .Lagain\n");
    ck_assert_uint_eq(line_of(trace, 0), 4);
    trace_free(trace);
    program_free(program);
}
