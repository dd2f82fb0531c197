/* A wave's operations in flight, as bars in lanes. The row keeps its height, and the lanes that are in view
 * share it: with room, a bar has its instruction above it; with less, inside it; and then none. */
#include "viz/paint/parts.h"

#include <math.h>

enum {
    CAPTION_HEIGHT = 14,
    ROOMY_CAPTION = 160,
    THINNEST_LABELLED = 12,
    NARROWEST_BAR = 4,
    NARROWEST_LABELLED = 22
};
/* Thinner lanes are not all drawn. */
static const float THINNEST_LANE = 3;

static const struct lane_entry *entry_at(const GArray *lane, unsigned index)
{
    return &g_array_index(lane, struct lane_entry, index);
}

static float lane_pitch(const struct painter *painter, unsigned lanes)
{
    float pitch = (painter->box.height - ROW_PADDING) / (float)lanes;
    return pitch >= THINNEST_LANE ? MIN(floorf(pitch), LANE_HEIGHT) : pitch;
}

static struct box bar_in_lane(const struct painter *painter, uint64_t start, uint64_t end, unsigned lane,
                              float pitch)
{
    struct box box = painter_span(painter, start, end);
    float above = pitch >= LANE_HEIGHT ? CAPTION_HEIGHT + 4 : pitch > THINNEST_LABELLED + 3 ? 3 : 1;
    box.height = MIN(MAX(pitch, THINNEST_LANE) - above, CAPTION_HEIGHT + 4);
    box.y += (float)lane * pitch + above;
    return box;
}

struct box operation_bar(struct painter *painter, uint32_t wave, uint32_t operation)
{
    const struct wave_state *state = &painter->pane->waves[wave];
    if (operation == TRACE_NONE || !state->is_expanded || state->is_hidden)
        return (struct box){0};
    painter_enter_row(painter, state->row + 1);
    const struct trace_operation *found = TRACE_AT(painter->wave->operations, operation, operation);
    unsigned lanes = summary_lanes_between(painter->summary, painter->start, painter->end);
    return bar_in_lane(painter, found->start, found->end, MIN(found->lane, lanes - 1),
                       lane_pitch(painter, lanes));
}

/* Returns whether the stage that served the operation got its whole name. */
static bool paint_stages(const struct painter *painter, const struct trace_operation *operation,
                         struct box bar, bool labelled)
{
    bool is_named = false;
    scene_box(painter->scene, bar, level_colour(TRACE_QUEUED));
    for (unsigned i = 0; i < operation->stage_count; i++) {
        struct trace_stage stage = operation->stages[i];
        struct box box =
            box_intersect(painter_span(painter, stage.start, trace_stage_end(operation, i)), bar);
        bool is_stale = stage.outcome == TRACE_STALE_HIT;
        scene_box(painter->scene, box,
                  is_stale ? colour_tint(COLOUR_VIOLATION, 0.3F) : level_colour(stage.level));
        if (!labelled || box.width < NARROWEST_LABELLED)
            continue;
        struct pen pen = {FONT_SMALL, COLOUR_INK, ALIGN_CENTRE};
        if (PAINTER_LABEL(painter, box_inset(box, 2, 0), pen, stage_name(stage).text) > 0)
            is_named |= &operation->stages[i] == operation_served_by(operation);
        else
            PAINTER_LABEL(painter, box_inset(box, 2, 0), pen,
                          is_stale ? "stale" : trace_level_names[stage.level]);
    }
    return is_named;
}

/* Names the instruction, its line and its scope, as far as there is room; also where it was served, unless
 * the bar says so. */
static void label_operation(const struct painter *painter, const struct trace_operation *operation,
                            struct box room, uint32_t colour, bool bar_is_labelled)
{
    struct scene *scene = painter->scene;
    const struct trace_statement *statement = painter_statement(painter, operation->statement);
    g_autofree char *text = words_statement(painter->pane->trace, operation->statement);
    const struct trace_stage *served = bar_is_labelled ? NULL : operation_served_by(operation);
    const char *service = served ? label_format(scene, " · %s", stage_name(*served).text) : "";
    const char *scope = statement->scope ? label_format(scene, " · %s", statement->scope) : "";
    struct short_text line = line_name(painter->pane->trace, statement->source, statement->line, false);
    const char *brief = label_format(scene, "%s  %s", line.text, mnemonic(statement->text).text);
    PAINTER_LABEL(painter, room, ((struct pen){FONT_SMALL_CODE, colour}),
                  label_format(scene, "%s%s%s", text,
                               statement->scope && strstr(text, statement->scope) ? "" : scope, service),
                  label_format(scene, "%s%s%s", brief, scope, service),
                  label_format(scene, "%s%s", brief, service), brief, mnemonic(statement->text).text,
                  line.text);
}

/* It starts with the bar, unless a link leaves little room there and more further along the bar. */
static struct box caption_room(const struct painter *painter, struct box bar, float free_until)
{
    struct box whole = {bar.x, bar.y - CAPTION_HEIGHT - 2, free_until - bar.x - 8, CAPTION_HEIGHT};
    struct box near = label_clear_room(painter->scene, whole, ALIGN_LEFT);
    if (near.width >= ROOMY_CAPTION || box_right(near) + NARROWEST_LABELLED > box_right(bar))
        return near;
    struct box rest = {box_right(near), whole.y, box_right(whole) - box_right(near), whole.height};
    struct box far = label_clear_room(painter->scene, rest, ALIGN_LEFT);
    return far.width > near.width ? far : near;
}

/* `free_until` is where the next bar of the lane begins. */
static void paint_operation(const struct painter *painter, uint32_t index, struct box bar, float pitch,
                            float free_until)
{
    const struct trace_operation *operation = TRACE_AT(painter->wave->operations, operation, index);
    bool has_caption = pitch >= LANE_HEIGHT;
    if (pane_is_marked(painter->pane, operation->statement))
        scene_box(painter->scene, box_inset(bar, -1, bar.height >= THINNEST_LABELLED ? -2 : -1), COLOUR_MARK);
    bool is_labelled = paint_stages(painter, operation, bar, has_caption);
    if (painter_has_selected(painter, ITEM_OPERATION, index))
        scene_outline(painter->scene, box_inset(bar, -2, -2), 2, COLOUR_ACCENT);
    /* Each bar ends in the colour of the counter that it then leaves. */
    for (unsigned i = 0; i < operation->count_count; i++) {
        float x = MIN(view_x(painter->view, (double)operation->counts[i].end), box_right(bar));
        scene_box(painter->scene, (struct box){x - 2, bar.y, 2, bar.height},
                  activity_colour(operation->counts[i].counter));
    }
    if (has_caption && free_until - bar.x >= NARROWEST_LABELLED)
        label_operation(painter, operation, caption_room(painter, bar, free_until), COLOUR_MUTED,
                        is_labelled);
    else if (!has_caption && bar.height >= THINNEST_LABELLED && bar.width >= NARROWEST_LABELLED)
        label_operation(painter, operation, box_inset(bar, 4, 0), COLOUR_INK, false);
}

/* Bars too narrow to tell apart are drawn as one for as long as their colour stays the same. */
static unsigned paint_crowd(const struct painter *painter, const GArray *lane, unsigned first,
                            struct box *bar)
{
    const struct lane_entry *entry = entry_at(lane, first);
    unsigned next = first;
    for (float reach = bar->x;;) {
        reach += NARROWEST_BAR;
        double time = view_time(painter->view, reach);
        unsigned after = MAX(lane_entry_after(lane, next, time), next + 1);
        bar->width = MAX(view_x(painter->view, (double)entry_at(lane, after - 1)->end) - bar->x, 1);
        next = after;
        if (next == lane->len || time >= painter->end || entry_at(lane, next)->level != entry->level ||
            (double)entry_at(lane, next)->start > time ||
            (double)entry_at(lane, next)->end > view_time(painter->view, reach + NARROWEST_BAR))
            break;
    }
    scene_box(painter->scene, *bar, level_colour(entry->level));
    return next;
}

static void paint_lane(const struct painter *painter, unsigned number, float pitch)
{
    const GArray *lane = painter->summary->lanes[number];
    for (unsigned i = lane_entry_after(lane, 0, painter->start), next; i < lane->len; i = next) {
        const struct lane_entry *entry = entry_at(lane, i);
        if ((double)entry->start >= painter->end)
            break;
        struct box bar = bar_in_lane(painter, entry->start, entry->end, number, pitch);
        next = i + 1;
        float free_until =
            next < lane->len ? view_x(painter->view, (double)entry_at(lane, next)->start) : G_MAXFLOAT;
        if (bar.width < NARROWEST_BAR && free_until - bar.x < NARROWEST_LABELLED) {
            next = paint_crowd(painter, lane, i, &bar);
        } else {
            bar.width = MAX(bar.width, 2);
            paint_operation(painter, entry->operation, bar, pitch,
                            MIN(free_until, box_right(painter->box) + 8));
        }
        scene_add_hit(painter->scene, box_inset(bar, -1, -1),
                      painter_item(painter, ITEM_OPERATION, entry->operation));
    }
}

void paint_operations(const struct painter *painter)
{
    unsigned lanes = summary_lanes_between(painter->summary, painter->start, painter->end);
    float pitch = lane_pitch(painter, lanes);
    unsigned stride = (unsigned)ceilf(THINNEST_LANE / pitch);
    for (unsigned lane = 0; lane < lanes; lane += stride)
        paint_lane(painter, lane, pitch);
}
