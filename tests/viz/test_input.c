#include "tests/support/unit.h"
#include "tests/viz/sample.h"
#include "viz/describe.h"
#include "viz/folding.h"
#include "viz/input.h"
#include "viz/navigate.h"
#include "viz/paint/paint.h"

struct fixture {
    struct trace *trace;
    struct view view;
    struct scene scene;
};

static void open_sample(struct fixture *fixture, struct sample_trace sample)
{
    fixture->trace = sample_trace(sample);
    sample_view(&fixture->view, &fixture->trace, 1, 1500, 900);
    scene_init(&fixture->scene, fixture->view.metrics);
}

static void close_sample(struct fixture *fixture)
{
    scene_clear(&fixture->scene);
    view_clear(&fixture->view);
    trace_free(fixture->trace);
}

static bool shows_label(struct fixture *fixture, const char *start)
{
    paint_view(&fixture->view, &fixture->scene);
    for (unsigned layer = LAYER_LABELS; layer < LAYER_COUNT; layer++)
        for (size_t i = 0; i < fixture->scene.layers[layer].count; i++) {
            const struct scene_shape *shape = &fixture->scene.layers[layer].at[i];
            if (shape->kind == SHAPE_TEXT && g_str_has_prefix(shape->text, start))
                return true;
        }
    return false;
}

/* Moves to the widest item of a kind that stands for a line, or for any if `line` is 0. */
static void point_at(struct fixture *fixture, enum item_kind kind, unsigned line)
{
    paint_view(&fixture->view, &fixture->scene);
    struct box widest = {0};
    for (unsigned i = 0; i < fixture->scene.hits->len; i++) {
        struct hit hit = g_array_index(fixture->scene.hits, struct hit, i);
        uint32_t statement = navigate_statement_of(&fixture->view, hit.item);
        unsigned own = statement == TRACE_NONE
                           ? hit.item.index + 1
                           : TRACE_AT(fixture->trace->statements, statement, statement)->line;
        if (hit.item.kind == kind && (line == 0 || own == line) && hit.box.width > widest.width)
            widest = hit.box;
    }
    ck_assert(!box_is_empty(widest));
    input_move(&fixture->view, (struct point){widest.x + widest.width / 2, box_middle(widest)});
}

static void click_on(struct fixture *fixture, enum item_kind kind, unsigned line)
{
    point_at(fixture, kind, line);
    input_press(&fixture->view, false);
    input_release(&fixture->view, &fixture->scene);
}

static const struct trace_slice *selected_slice(const struct view *view)
{
    ck_assert_int_eq(view->selection.kind, ITEM_SLICE);
    const struct trace_slice *slice =
        TRACE_AT(pane_wave(view->panes, view->selection.wave)->slices, slice, view->selection.index);
    ck_assert(box_holds(view->frame.plot, (struct point){view_x(view, (double)slice->start), 0}));
    return slice;
}

/* The sample's two loads come from line 2 of a source, and its other instructions from line 3. */
static void open_sample_with_source(struct fixture *fixture, float width)
{
    struct trace *trace = fixture->trace = sample_trace((struct sample_trace){1, 1, 3});
    uint32_t source = trace_add_source(trace, "mine.cl", SOURCE_HIGH_LEVEL);
    struct trace_source *file = TRACE_AT(trace->sources, source, source);
    g_string_append(file->text, "kernel {\n  fetch();\n  rest();\n");
    for (struct span rest = {file->text->str, file->text->len}, line; span_next_line(&rest, &line);)
        g_array_append_val(file->lines, line);
    for (unsigned i = 0; i < trace->statements->len; i++) {
        struct trace_statement *statement = TRACE_AT(trace->statements, statement, i);
        unsigned place = statement->line - SAMPLE_FIRST_LINE;
        statement->origin_source = source;
        statement->origin_line = place == SAMPLE_LOAD_A || place == SAMPLE_LOAD_B ? 2 : 3;
    }
    sample_view(&fixture->view, &fixture->trace, 1, width, 900);
    scene_init(&fixture->scene, fixture->view.metrics);
}

static void type(struct view *view, const char *keys)
{
    for (; *keys; keys++)
        ck_assert(input_key(view, *keys));
}

TEST(it_opens_on_the_first_violation_and_steps_to_the_next)
{
    struct fixture fixture;
    open_sample(&fixture, (struct sample_trace){1, 8, 40, true});
    ck_assert(shows_label(&fixture, "v_add_f32 reads v2"));
    ck_assert(shows_label(&fixture, "use: line 8  v_add_f32"));
    ck_assert(shows_label(&fixture, "cause: line 5  global_load_b32"));
    type(&fixture.view, "n");
    ck_assert(shows_label(&fixture, "two waves store"));
    ck_assert(shows_label(&fixture, "use: line 7  ds_store_b32"));
    ck_assert(shows_label(&fixture, "cause: line 7  ds_store_b32"));
    type(&fixture.view, "n");
    ck_assert_int_eq(fixture.view.finding, 0);
    close_sample(&fixture);
}

TEST(zooming_keeps_the_time_under_the_pointer)
{
    struct fixture fixture;
    open_sample(&fixture, (struct sample_trace){1, 1, 40});
    struct view *view = &fixture.view;
    double time = view_time(view, 600), width = view->right - view->left;
    input_move(view, (struct point){600, 400});
    input_wheel(view, 0, 5, false);
    ck_assert_double_eq_tol(view_time(view, 600), time, 0.01);
    ck_assert_double_lt(view->right - view->left, width / 3);
    input_wheel(view, 0, -100, false);
    ck_assert_double_eq_tol(view_x(view, view->axis.end), box_right(view->frame.plot), 12);
    close_sample(&fixture);
}

TEST(dragging_carries_the_time_along_and_measuring_does_not)
{
    struct fixture fixture;
    open_sample(&fixture, (struct sample_trace){1, 1, 40});
    struct view *view = &fixture.view;
    double time = view_time(view, 700);
    input_move(view, (struct point){700, 400});
    input_press(view, false);
    input_move(view, (struct point){300, 400});
    input_release(view, &fixture.scene);
    ck_assert_double_eq_tol(view_time(view, 300), time, 0.01);
    ck_assert_int_eq(view->selection.kind, ITEM_NONE);

    input_press(view, true);
    input_move(view, (struct point){500, 400});
    input_release(view, &fixture.scene);
    ck_assert_double_eq_tol((double)view->measured_from, time, 0.51);
    ck_assert_double_eq_tol((double)view->measured_to, view_time(view, 500), 0.51);
    close_sample(&fixture);
}

TEST(selection_follows_both_ways)
{
    struct fixture fixture;
    open_sample(&fixture, (struct sample_trace){1, 1, 40});
    click_on(&fixture, ITEM_OPERATION, SAMPLE_FIRST_LINE + SAMPLE_LOAD_B);
    ck_assert_uint_eq(fixture.view.panes[0].selected_line + 1, SAMPLE_FIRST_LINE + SAMPLE_LOAD_B);
    click_on(&fixture, ITEM_LINE, SAMPLE_FIRST_LINE + SAMPLE_STORE);
    ck_assert_uint_gt(selected_slice(&fixture.view)->start, fixture.trace->end * 9 / 10);
    close_sample(&fixture);
}

TEST(a_tooltip_names_what_released_a_wait)
{
    struct fixture fixture;
    open_sample(&fixture, (struct sample_trace){1, 1, 2});
    point_at(&fixture, ITEM_WAIT, SAMPLE_FIRST_LINE + SAMPLE_WAIT_A);
    ck_assert(shows_label(&fixture, "Needs LOADcnt ≤ 1, and finds it at 2"));
    ck_assert(shows_label(&fixture, "Released by line 4  global_load_b32 v1"));
    close_sample(&fixture);
}

TEST(search_ignores_case_and_steps_through_executions)
{
    struct fixture fixture;
    open_sample(&fixture, (struct sample_trace){1, 1, 40});
    type(&fixture.view, "/TOO earlq");
    input_key(&fixture.view, KEY_BACKSPACE);
    input_key(&fixture.view, KEY_ENTER);
    uint64_t first = selected_slice(&fixture.view)->start;
    ck_assert_uint_eq(fixture.view.panes[0].selected_line + 1, SAMPLE_FIRST_LINE + SAMPLE_USE_B);
    input_key(&fixture.view, KEY_ENTER);
    ck_assert_uint_gt(selected_slice(&fixture.view)->start, first);
    input_key(&fixture.view, KEY_SHIFT_ENTER);
    ck_assert_uint_eq(selected_slice(&fixture.view)->start, first);
    ck_assert(!input_key(&fixture.view, 'q'));
    close_sample(&fixture);
}

TEST(long_stalls_come_costliest_first)
{
    struct fixture fixture;
    open_sample(&fixture, (struct sample_trace){1, 4, 40});
    const struct pane *pane = fixture.view.panes;
    uint64_t previous = UINT64_MAX;
    for (int i = 0; i < 5; i++) {
        type(&fixture.view, "l");
        ck_assert_uint_le(selected_slice(&fixture.view)->activity, STALL_BARRIER);
        ck_assert_uint_lt(pane->summary->lines[pane->selected_line].stalled, previous);
        previous = pane->summary->lines[pane->selected_line].stalled;
    }
    close_sample(&fixture);
}

TEST(waves_and_cus_collapse)
{
    struct fixture fixture;
    open_sample(&fixture, (struct sample_trace){1, 1, 2});
    ck_assert(shows_label(&fixture, "in flight"));
    click_on(&fixture, ITEM_WAVE, 0);
    ck_assert(!shows_label(&fixture, "in flight") && shows_label(&fixture, "wg 0 wave 2"));
    click_on(&fixture, ITEM_GROUP, 0);
    ck_assert(!shows_label(&fixture, "wg 0 wave 2") && shows_label(&fixture, "wg 0 wave 1"));
    close_sample(&fixture);
}

static unsigned selected_place(const struct fixture *fixture)
{
    return TRACE_AT(fixture->trace->statements, statement, selected_slice(&fixture->view)->statement)->line -
           SAMPLE_FIRST_LINE;
}

TEST(a_line_of_source_leads_to_each_of_its_instructions)
{
    for (int width = 1500; width <= 2000; width += 500) {
        struct fixture fixture;
        open_sample_with_source(&fixture, (float)width);
        const struct pane *pane = fixture.view.panes;
        ck_assert(shows_label(&fixture, "fetch();") && shows_label(&fixture, "mine.cl"));
        ck_assert(
            box_is_empty(box_intersect(pane->columns[SIDE_USER].box, pane->columns[SIDE_ASSEMBLY].box)));
        click_on(&fixture, ITEM_LINE, pane->summary->sides[SIDE_USER].first + 2);
        for (unsigned i = 0; i < 4; i++, input_key(&fixture.view, KEY_ENTER))
            ck_assert_uint_eq(selected_place(&fixture), i % 2 ? SAMPLE_LOAD_B : SAMPLE_LOAD_A);
        input_key(&fixture.view, KEY_ESCAPE);
        type(&fixture.view, "/fetch");
        input_key(&fixture.view, KEY_ENTER);
        ck_assert_uint_lt(selected_place(&fixture) - SAMPLE_LOAD_A, 2);
        close_sample(&fixture);
    }
}

TEST(directives_and_data_are_folded_away)
{
    /* Those that start with a + stay. */
    static const char *const lines[] = {"+; mine",
                                        "\t.text",
                                        "",
                                        "+k: ; @k",
                                        ".Lfunc_begin0:",
                                        "\t.loc 1 7 0",
                                        "  ; k.cl:7",
                                        "+\ts_nop 0",
                                        "+; why",
                                        "+.LBB0_1:",
                                        ".Ltmp3:",
                                        "+\ts_endpgm",
                                        "\t.section .rodata",
                                        "table:",
                                        "\t.section .text.other",
                                        "+other:",
                                        "\t.amdgpu_metadata",
                                        "amdhsa.kernels:"};
    struct folding folding = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        bool stays = *lines[i] == '+';
        ck_assert_msg(folding_hides(&folding, span_of(lines[i] + stays), false) != stays, "%s", lines[i]);
    }
    ck_assert(!folding_hides(&folding, span_of(".macro_that_ran"), true));
}
