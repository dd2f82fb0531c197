#include "sim/litmus/report/report.h"
#include "tests/support/unit.h"
#include "tests/viz/sample.h"
#include "viz/input.h"
#include "viz/label.h"
#include "viz/paint/paint.h"
#include "viz/terminal.h"

#include <math.h>

static void assert_labels_are_whole_and_apart(const struct view *view, const struct scene *scene)
{
    const struct scene_shapes *labels = &scene->layers[LAYER_LABELS];
    for (size_t i = 0; i < labels->count; i++) {
        const struct scene_shape *label = &labels->at[i];
        struct box box = box_inset(label->box, 0.1F, 0.1F);
        if (box.x < 0 || box.y < 0 || box_right(box) > view->width || box_bottom(box) > view->height)
            ck_abort_msg("'%s' leaves the picture", label->text);
        for (size_t j = 0; j < i; j++)
            if (!box_is_empty(box_intersect(box, labels->at[j].box)))
                ck_abort_msg("'%s' overlaps '%s' at %g, %g", label->text, labels->at[j].text, box.x, box.y);
    }
}

static void act_at_random(struct view *view, const struct scene *scene, GRand *random)
{
    static const gunichar keys[] = {
        'n',        'N',           'l',      'L',       'e',      'c',        'f',       '0',
        '+',        '+',           '-',      '?',       '/',      'v',        KEY_ENTER, KEY_SHIFT_ENTER,
        KEY_ESCAPE, KEY_BACKSPACE, KEY_LEFT, KEY_RIGHT, KEY_DOWN, KEY_PAGE_UP};
    input_move(view, (struct point){(float)g_rand_double(random) * view->width,
                                    (float)g_rand_double(random) * view->height});
    switch (g_rand_int_range(random, 0, 5)) {
    case 0:
        input_wheel(view, 0, (float)g_rand_int_range(random, -6, 12), g_rand_int_range(random, 0, 4) == 0);
        break;
    case 1:
        input_press(view, g_rand_boolean(random));
        break;
    case 2:
        input_press(view, false);
        input_release(view, scene);
        break;
    default:
        input_key(view, keys[g_rand_int_range(random, 0, G_N_ELEMENTS(keys))]);
    }
}

static struct trace *witness_of(const char *test)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(test, strlen(test));
    struct trace *trace =
        litmus_trace("test.litmus", bytes, &(struct litmus_options){0}, &(struct problems){0});
    ck_assert_ptr_nonnull(trace);
    return trace;
}

/* P1 has more steps than its row has tiers. */
static struct trace *long_witness(void)
{
    g_autoptr(GString) test = g_string_new(
        "GFX12 MP\n{ x=0; f=0; *:s[0:1]=f; *:s[2:3]=x; 0:v1=1; }\n"
        "P0 {\nglobal_store_b32 v0, v1, s[2:3]\nglobal_store_b32 v0, v1, s[0:1] scope:SCOPE_DEV\n}\nP1 {\n");
    for (int i = 0; i < 15; i++)
        g_string_append(test, "global_load_b32 v10, v0, s[0:1] scope:SCOPE_DEV\ns_wait_loadcnt 0\n");
    return witness_of(
        g_string_append(test, "global_load_b32 v11, v0, s[2:3]\n}\nexists (1:v10=1 /\\ 1:v11=0)\n")->str);
}

LOOP_TEST(no_label_is_cut_or_overlaps_whatever_the_user_does, 24)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    struct trace *traces[] = {
        _i % 6 == 5 ? long_witness()
                    : sample_trace((struct sample_trace){_i, 1 + _i % 3, _i % 4 ? 4 : 150, _i % 2}),
        sample_trace((struct sample_trace){_i + 1, 1, 3, true})};
    struct view view;
    sample_view(&view, traces, _i % 5 ? 1 : 2, (float)g_rand_int_range(random, VIEW_MIN_WIDTH, 2000),
                (float)g_rand_int_range(random, VIEW_MIN_HEIGHT, 1200));
    struct scene scene;
    scene_init(&scene, view.metrics);
    for (int step = 0; step < 40; step++) {
        paint_view(&view, &scene);
        ck_assert_uint_gt(scene.layers[LAYER_LABELS].count, 8);
        assert_labels_are_whole_and_apart(&view, &scene);
        act_at_random(&view, &scene, random);
    }
    scene_clear(&scene);
    view_clear(&view);
    trace_free(traces[0]);
    trace_free(traces[1]);
}

TEST(a_frame_has_no_more_shapes_for_a_longer_trace)
{
    size_t counts[2];
    for (int i = 0; i < 2; i++) {
        struct trace *trace = sample_trace((struct sample_trace){1, 1, i ? 5000 : 500});
        struct view view;
        sample_view(&view, &trace, 1, 1000, 800);
        input_key(&view, '0');
        struct scene scene;
        scene_init(&scene, view.metrics);
        paint_view(&view, &scene);
        counts[i] = scene.layers[LAYER_BASE].count + scene.layers[LAYER_LINKS].count;
        scene_clear(&scene);
        view_clear(&view);
        trace_free(trace);
    }
    ck_assert_uint_lt(counts[1], counts[0] * 3 / 2);
}

LOOP_TEST(the_axis_folds_idle_time_and_can_be_inverted, 5)
{
    struct trace *trace = sample_trace((struct sample_trace){_i, 1, 5});
    struct axis axis;
    axis_init(&axis, trace->start, trace->end, trace->waves);
    ck_assert_double_lt(axis_position(&axis, axis.end), 0.8 * (axis.end - axis.start));
    for (uint64_t time = trace->start; time < trace->end; time += 7) {
        ck_assert_double_eq_tol(axis_time(&axis, axis_position(&axis, (double)time)), (double)time, 1e-6);
        ck_assert_double_lt(axis_position(&axis, (double)time), axis_position(&axis, (double)time + 1));
    }
    const GArray *slices = ((const struct trace_wave *)trace->waves->pdata[1])->slices;
    for (unsigned i = 0; i < slices->len; i++) {
        const struct trace_slice *slice = TRACE_AT(slices, slice, i);
        if (slice->activity == ACTIVITY_ISSUE)
            ck_assert_double_eq_tol(axis_position(&axis, (double)slice->end) -
                                        axis_position(&axis, (double)slice->start),
                                    1, 1e-6);
    }
    axis_clear(&axis);
    trace_free(trace);
}

TEST(ticks_are_even_and_round_where_nothing_is_folded)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    struct axis axis;
    axis_init(&axis, 0, 10000, none);
    g_autoptr(GArray) ticks = axis_ticks(&axis, 130, 1130, 150);
    ck_assert_uint_eq(ticks->len, 5);
    for (unsigned i = 0; i < ticks->len; i++)
        ck_assert_uint_eq(g_array_index(ticks, uint64_t, i), 200 * (i + 1));
    axis_clear(&axis);
}

LOOP_TEST(a_tally_is_the_sum_of_the_slices, 20)
{
    struct trace *trace = sample_trace((struct sample_trace){_i, 1, 30});
    struct summary *summary = summary_new(trace);
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    double start = g_rand_double_range(random, -50, 3000),
           end = start + g_rand_double_range(random, 0, 900 * _i + 1);
    struct time_tally expected = {0}, tally = summary_tally(&summary->waves[0], start, end);
    const GArray *slices = summary->waves[0].wave->slices;
    for (unsigned i = 0; i < slices->len; i++) {
        const struct trace_slice *slice = TRACE_AT(slices, slice, i);
        expected.time[slice->activity] +=
            MAX(fmin((double)slice->end, end) - fmax((double)slice->start, start), 0);
    }
    for (unsigned activity = 0; activity < ACTIVITY_COUNT; activity++)
        ck_assert_double_eq_tol(tally.time[activity], expected.time[activity], 1e-6);
    summary_free(summary);
    trace_free(trace);
}

TEST(waves_meet_at_the_last_signal_of_their_own_workgroup)
{
    struct trace *trace = sample_trace((struct sample_trace){3, 2, 4});
    struct summary *summary = summary_new(trace);
    for (unsigned wave = 0; wave < trace->waves->len; wave++) {
        uint64_t last = 0;
        for (unsigned i = 0; i < SAMPLE_WORKGROUP_WAVES; i++)
            last = MAX(last, TRACE_AT(summary->waves[wave - wave % SAMPLE_WORKGROUP_WAVES + i].wave->barriers,
                                      barrier, 2)
                                 ->signal);
        ck_assert_uint_eq(summary->waves[wave].meetings[2], last);
    }
    summary_free(summary);
    trace_free(trace);
}

TEST(text_is_wrapped_at_spaces_and_shortened_with_an_ellipsis)
{
    struct metrics metrics = sample_metrics();
    float width = label_width(&metrics, FONT_TEXT, "0123456789");
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    label_wrap(&metrics, FONT_TEXT, "wait for é load then use it now", width, 3, lines);
    ck_assert_str_eq(lines->pdata[0], "wait for é");
    ck_assert_str_eq(lines->pdata[1], "load then");
    ck_assert_str_eq(lines->pdata[2], "use it now");

    struct scene scene;
    scene_init(&scene, metrics);
    scene.clip = (struct box){0, 0, 500, 20};
    label_write(&scene, (struct box){0, 0, width, 20}, (struct pen){FONT_TEXT}, "global_load_b32");
    label_write(&scene, (struct box){0, 10, width, 20}, (struct pen){FONT_TEXT}, "cut");
    ck_assert_uint_eq(scene.layers[LAYER_LABELS].count, 1);
    ck_assert_str_eq(scene.layers[LAYER_LABELS].at[0].text, "global_lo…");
    scene_clear(&scene);
}

LOOP_TEST(the_text_timeline_keeps_to_its_columns, 4)
{
    struct trace *trace = sample_trace((struct sample_trace){_i, 2, 1 + 20 * _i, true});
    struct view view;
    view_init(&view, &trace, 1, &(struct view_settings){0});
    g_autoptr(GString) text = g_string_new(NULL);
    unsigned columns = TERMINAL_MIN_COLUMNS + 30 * _i;
    terminal_write(&view, columns, false, text);
    g_auto(GStrv) paragraphs = g_strsplit(text->str, "\n\n", 0);
    for (int i = 1; i <= 2; i++) {
        g_auto(GStrv) lines = g_strsplit(paragraphs[i], "\n", 0);
        for (char **line = lines; *line; line++)
            ck_assert_uint_le(strlen(*line), columns);
    }
    ck_assert_ptr_nonnull(strchr(strstr(paragraphs[1], "wg 1 wave 3"), '!'));
    view_clear(&view);
    trace_free(trace);
}
