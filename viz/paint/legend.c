/* The key to the colours and marks that the traces have. */
#include "viz/paint/parts.h"

enum {
    LEGEND_LINE = 20,
    LEGEND_PADDING = 6,
    SYMBOL_WIDTH = 14,
    SYMBOL_GAP = 5,
    ENTRY_GAP = 13,
    SECTION_GAP = 14
};

enum symbol { SYMBOL_SWATCH, SYMBOL_ARROW, SYMBOL_DASHES, SYMBOL_DIAMOND };

/* Places entries one after another. With no scene it only counts lines. */
struct flow {
    const struct view *view;
    struct scene *scene;
    float x;
    unsigned line;
    const char *heading; /* To go before the next entry. */
};

static void paint_symbol(struct scene *scene, enum symbol symbol, struct box box, uint32_t colour)
{
    float centre = box.x + box.width / 2;
    if (symbol == SYMBOL_SWATCH)
        scene_rounded(scene, box, 2, colour);
    else if (symbol == SYMBOL_ARROW)
        scene_arrow(scene, (struct point){centre, box.y - 1}, (struct point){centre, box_bottom(box) + 1},
                    1.5F, colour);
    else if (symbol == SYMBOL_DASHES)
        scene_dashes(scene, (struct box){box.x, box_middle(box) - 1, box.width, 2}, colour);
    else
        scene_diamond(scene, (struct point){centre, box_middle(box)}, 5, colour);
}

static void add_entry(struct flow *flow, enum symbol symbol, uint32_t colour, const char *text)
{
    const struct metrics *metrics = &flow->view->metrics;
    float heading = flow->heading ? label_width(metrics, FONT_SMALL, flow->heading) + 8 : 0;
    float width = heading + SYMBOL_WIDTH + SYMBOL_GAP + label_width(metrics, FONT_SMALL, text);
    if (flow->x > PADDING && flow->x + width > flow->view->width - PADDING) {
        flow->x = PADDING;
        flow->line++;
    }
    if (flow->scene) {
        struct box room = {flow->x,
                           flow->view->frame.legend.y + LEGEND_PADDING + (float)(flow->line * LEGEND_LINE),
                           width, LEGEND_LINE};
        if (flow->heading)
            label_write(flow->scene, room, (struct pen){FONT_SMALL, COLOUR_MUTED}, flow->heading);
        paint_symbol(flow->scene, symbol, (struct box){room.x + heading, room.y + 5, SYMBOL_WIDTH, 10},
                     colour);
        label_write(flow->scene, room, (struct pen){FONT_SMALL, COLOUR_INK, ALIGN_RIGHT}, text);
    }
    flow->x += width + ENTRY_GAP;
    flow->heading = NULL;
}

static void start_section(struct flow *flow, const char *heading)
{
    flow->x += flow->heading ? 0 : SECTION_GAP;
    flow->heading = heading;
}

static bool has_cause(const struct trace *trace)
{
    for (unsigned i = 0; i < trace->findings->len; i++)
        if (TRACE_AT(trace->findings, finding, i)->cause.statement != TRACE_NONE)
            return true;
    return false;
}

static void add_entries(struct flow *flow)
{
    const struct view *view = flow->view;
    const struct summary *first = view->panes[0].summary, *last = view->panes[view->pane_count - 1].summary;
    add_entry(flow, SYMBOL_SWATCH, activity_colour(ACTIVITY_ISSUE), "instruction");
    start_section(flow, "Stalled on:");
    for (unsigned stall = 0; stall < ACTIVITY_ISSUE; stall++)
        if ((first->activities | last->activities) >> stall & 1)
            add_entry(
                flow, SYMBOL_SWATCH, activity_colour(stall),
                trace_activity_name(first->activities >> stall & 1 ? first->trace : last->trace, stall));
    start_section(flow, "Access is in:");
    for (unsigned level = 0; level < TRACE_LEVEL_COUNT; level++)
        if ((first->levels | last->levels) >> level & 1)
            add_entry(flow, SYMBOL_SWATCH, level_colour(level), trace_level_names[level]);
    start_section(flow, NULL);
    if (first->has_waits || last->has_waits) {
        add_entry(flow, SYMBOL_ARROW, COLOUR_INK, "wait released by");
        add_entry(flow, SYMBOL_DASHES, COLOUR_INK, "wait threshold");
    }
    if (first->has_barriers || last->has_barriers)
        add_entry(flow, SYMBOL_DIAMOND, COLOUR_BARRIER, "barrier signal");
    if (has_cause(first->trace) || has_cause(last->trace))
        add_entry(flow, SYMBOL_ARROW, COLOUR_VIOLATION, "cause to use");
    if (view->axis.folds->len)
        add_entry(flow, SYMBOL_SWATCH, COLOUR_FOLD, "compressed time");
}

float legend_height(const struct view *view)
{
    struct flow flow = {view, NULL, PADDING};
    add_entries(&flow);
    return (float)((flow.line + 1) * LEGEND_LINE + 2 * LEGEND_PADDING);
}

void paint_legend(const struct view *view, struct scene *scene)
{
    struct box box = scene->clip = view->frame.legend;
    scene_box(scene, box, COLOUR_PANEL);
    scene_box(scene, (struct box){0, box.y, box.width, 1}, COLOUR_BORDER);
    add_entries(&(struct flow){view, scene, PADDING});
}
