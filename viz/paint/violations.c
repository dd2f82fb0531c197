/* Findings on the timeline. Each has a mark; the one on show also has flags, and an arrow from its cause. */
#include "viz/paint/parts.h"

#include <math.h>

enum { MOST_MARKS = 500, FLAG_PADDING = 7, NARROWEST_MARK = 3 };

/* One end of a violation. Its boxes are empty if it is not on show. */
struct end {
    struct trace_point point;
    uint32_t wave;
    struct box slice;
};

static struct end locate(struct painter *painter, struct trace_point point)
{
    struct end end = {point, trace_find_wave(painter->pane->trace, point.wave)};
    if (!trace_has_point(painter->pane->trace, point))
        return end;
    end.slice = painter_enter_wave(painter, end.wave);
    struct box span = painter_span(painter, point.time, point.time + 1);
    end.slice.x = span.x;
    end.slice.width = MAX(span.width - 1, NARROWEST_MARK);
    return end;
}

static float centre_of(struct end end)
{
    return roundf(end.slice.x + end.slice.width / 2);
}

static void paint_mark(const struct painter *painter, struct end end, uint32_t index, uint32_t colour)
{
    float x = centre_of(end), y = end.slice.y;
    scene_box(painter->scene, end.slice, colour);
    scene_triangle(painter->scene, (struct point){x - 5, y - 5}, (struct point){x + 5, y - 5},
                   (struct point){x, y + 2}, colour);
    scene_add_hit(painter->scene, (struct box){x - 5, y - 5, 10, 10},
                  (struct item){ITEM_FINDING, painter->pane_index, 0, index});
}

/* The flag of what the message is about is solid. */
static void paint_flag(struct painter *painter, struct end end, const char *role, bool is_solid,
                       unsigned tier, bool prefers_left)
{
    struct scene *scene = painter->scene;
    float pole = centre_of(end);
    if (box_is_empty(end.slice) || pole < painter->area.x || pole > box_right(painter->area))
        return;
    uint32_t colour = severity_colour(painter->pane->finding->severity);
    painter_enter_row(painter, painter->pane->waves[end.wave].row - 1);
    g_autofree char *statement = words_statement(painter->pane->trace, end.point.statement);
    const char *text = label_format(scene, "%s: %s", role, statement);
    float width = label_width(&scene->metrics, FONT_CODE, text) + 2 * FLAG_PADDING;
    float left = pole - painter->area.x, right = box_right(painter->area) - pole;
    bool flies_left = width <= (prefers_left ? left : right) ? prefers_left : left > right;
    width = MIN(width, flies_left ? left : right);
    struct box flag = {flies_left ? pole + 1 - width : pole - 1,
                       painter->box.y + ROW_PADDING + (float)(tier * FLAG_HEIGHT), width, FLAG_HEIGHT - 3};
    scene_box(scene, (struct box){pole - 1, flag.y + 3, 2, end.slice.y - flag.y - 3}, colour);
    scene_rounded(scene, flag, 3, colour);
    if (!is_solid)
        scene_rounded(scene, box_inset(flag, 1, 1), 2, colour_tint(colour, 0.07F));
    label_write(scene, box_inset(flag, FLAG_PADDING, 0),
                (struct pen){FONT_CODE, is_solid ? COLOUR_PAPER : colour}, text);
}

/* From the operation that was in flight, if it is on show, and otherwise from the instruction. */
static void paint_join(struct painter *painter, struct end cause, struct end use, uint32_t colour)
{
    struct scene *scene = painter->scene;
    uint32_t operation = summary_operation_at(&painter->pane->summary->waves[cause.wave], cause.point);
    struct box bar = operation_bar(painter, cause.wave, operation), source = cause.slice;
    struct point from = {centre_of(cause)};
    if (bar.height > 0) {
        source = box_inset(bar, -1, -1);
        scene_outline(scene, source, 2, colour);
        from.x = CLAMP(centre_of(use), source.x, box_right(source) - 1);
    }
    if (source.y == use.slice.y) {
        scene_box(scene, (struct box){from.x, box_bottom(source), centre_of(use) - from.x, 2}, colour);
        return;
    }
    bool goes_down = source.y < use.slice.y;
    from.y = goes_down ? box_bottom(source) : source.y;
    scene_arrow(scene, from, (struct point){centre_of(use), goes_down ? use.slice.y : box_bottom(use.slice)},
                2, colour);
}

static void paint_shown_finding(struct painter *painter, const struct trace_finding *finding)
{
    enum { CAUSE, SITE, USE, END_COUNT };
    const struct end ends[END_COUNT] = {locate(painter, finding->cause), locate(painter, finding->site),
                                        locate(painter, finding->use)};
    const char *severity = severity_name(finding->severity);
    const char *const roles[END_COUNT] = {"cause", severity,
                                          finding->cause.statement == TRACE_NONE ? severity : "use"};
    uint32_t colour = severity_colour(finding->severity);
    if (!box_is_empty(ends[CAUSE].slice) && !box_is_empty(ends[USE].slice))
        paint_join(painter, ends[CAUSE], ends[USE], colour);
    /* Of a wave's flags the earliest is highest and flies left, so that no pole runs through another. */
    for (unsigned i = 0; i < END_COUNT; i++) {
        unsigned tier = 0;
        for (unsigned j = 0; j < i; j++)
            tier += ends[j].wave == ends[i].wave && !box_is_empty(ends[j].slice);
        scene_box(painter->scene, ends[i].slice, colour);
        paint_flag(painter, ends[i], roles[i], i == (box_is_empty(ends[SITE].slice) ? USE : SITE), tier,
                   tier == 0 && i != USE);
    }
}

void paint_violations(struct painter *painter)
{
    const GArray *findings = painter->pane->trace->findings;
    for (unsigned i = MIN(findings->len, MOST_MARKS); i-- > 0;) {
        const struct trace_finding *finding = TRACE_AT(findings, finding, i);
        struct end use = locate(painter, finding->use);
        if (!box_is_empty(use.slice))
            paint_mark(painter, use, i, severity_colour(finding->severity));
    }
    if (painter->pane->finding)
        paint_shown_finding(painter, painter->pane->finding);
}
