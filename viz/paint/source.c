/* The assembly and the user's source beside the timeline, with the time that each line stalled. */
#include "viz/paint/parts.h"

enum { STALL_WIDTH = 74, COLUMN_GAP = 8, NARROWEST_TEXT = 40, LONGEST_TEXT = 72, COLOUR_MNEMONIC = 0x0b4f8a };

static float character_width(const struct view *view)
{
    return label_width(&view->metrics, FONT_CODE, "0");
}

static float number_width(const struct view *view, const struct summary *summary)
{
    size_t longest = 3;
    for (unsigned i = 0; i < summary->trace->sources->len; i++) {
        uint32_t last = TRACE_AT(summary->trace->sources, source, i)->lines->len;
        longest = last ? MAX(longest, strlen(line_name(summary->trace, i, last, true).text)) : longest;
    }
    return character_width(view) * (float)longest;
}

float source_natural_width(const struct view *view)
{
    float widest = 0;
    for (unsigned i = 0; i < view->pane_count; i++) {
        const struct summary *summary = view->panes[i].summary;
        size_t characters = CLAMP(summary->longest_statement + 2, NARROWEST_TEXT, LONGEST_TEXT);
        widest = MAX(widest, number_width(view, summary) + character_width(view) * (float)characters);
    }
    return STALL_WIDTH + 4 * COLUMN_GAP + widest + 1;
}

static void paint_stall(const struct painter *painter, uint32_t line, struct box box)
{
    const struct summary *summary = painter->pane->summary;
    uint64_t stalled = summary->lines[line].stalled;
    if (!stalled)
        return;
    struct box bar = box_inset(box, 0, 2);
    bar.width = MAX(
        box.width * (float)stalled / (float)summary->sides[summary_side_of(summary, line)].most_stalled, 2);
    uint32_t colour = activity_colour(summary_longest_stall(summary, line)->activity);
    scene_box(painter->scene, bar, colour_tint(colour, 0.4F));
    scene_box(painter->scene, (struct box){bar.x, bar.y, 2, bar.height}, colour);
    LABEL_CHOOSE(painter->scene, box_inset(box, 3, 0), ((struct pen){FONT_SMALL, COLOUR_INK, ALIGN_RIGHT}),
                 numeral(stalled).text, label_format(painter->scene, "%.1e", (double)stalled));
}

static void paint_step(const struct painter *painter, uint32_t line, struct box box)
{
    const struct summary *summary = painter->pane->summary;
    uint32_t step = summary->lines[line].step;
    if (!step)
        return;
    bool is_weak = TRACE_AT(summary->steps, note, step - 1)->is_weak;
    struct pen pen = {is_weak ? FONT_BOLD : FONT_SMALL, is_weak ? COLOUR_VIOLATION : COLOUR_MUTED,
                      ALIGN_RIGHT};
    label_write(painter->scene, box_inset(box, 3, 0), pen, label_format(painter->scene, "step %u", step));
}

/* A line that ran has its mnemonic picked out. The rest is faint, though less so in a litmus test, whose
 * frame matters. */
static void paint_code(const struct painter *painter, struct span line, bool has_run, struct box room)
{
    struct scene *scene = painter->scene;
    g_autofree char *text = words_tidy(line);
    const char *slashes = strstr(text, "//");
    size_t code = MIN(strcspn(text, ";"), slashes ? (size_t)(slashes - text) : SIZE_MAX);
    size_t ends[] = {has_run ? MIN(strcspn(text, " "), code) : 0, has_run ? code : 0, strlen(text)};
    const uint32_t colours[] = {COLOUR_MNEMONIC, COLOUR_INK,
                                painter->pane->trace->unit == TRACE_STEPS ? COLOUR_MUTED : COLOUR_FAINT};
    float taken = line.length && g_ascii_isspace(*line.start) ? 2 * character_width(painter->view) : 0;
    for (size_t i = 0, start = 0; i < G_N_ELEMENTS(ends); start = ends[i++]) {
        room.x += taken;
        room.width -= taken;
        const char *part = label_format(scene, "%.*s", (int)(ends[i] - start), text + start);
        struct pen pen = {FONT_CODE, colours[i]};
        if (label_write(scene, room, pen, part) == 0 && *part)
            LABEL_CHOOSE(scene, room, pen, "…");
        taken = label_width(&scene->metrics, FONT_CODE, part);
    }
}

/* The user's source keeps its indentation, at half its depth. */
static void paint_user_code(const struct painter *painter, struct span line, bool has_run, struct box room)
{
    enum { TAB_SPACES = 4, DEEPEST = 24 };
    unsigned depth = 0;
    for (size_t i = 0; i < line.length && g_ascii_isspace(line.start[i]); i++)
        depth += line.start[i] == '\t' ? TAB_SPACES : 1;
    float indent = character_width(painter->view) * (float)MIN(depth, DEEPEST) / 2;
    g_autofree char *text = words_tidy(line);
    label_write(painter->scene, (struct box){room.x + indent, room.y, room.width - indent, room.height},
                (struct pen){FONT_CODE, has_run ? COLOUR_INK : COLOUR_FAINT}, text);
}

/* Whether `line` is that of an instruction, or the one that it was compiled from. */
static bool stands_for(const struct pane *pane, uint32_t line, uint32_t instruction)
{
    return instruction != TRACE_NONE &&
           (instruction == line || pane->summary->lines[instruction].origin == line);
}

static bool is_line_of(const struct pane *pane, uint32_t line, struct trace_point point)
{
    return point.statement != TRACE_NONE &&
           stands_for(pane, line, summary_line_of(pane->summary, point.statement));
}

static void paint_highlight(const struct painter *painter, uint32_t line, struct box box)
{
    const struct pane *pane = painter->pane;
    const struct trace_finding *finding = pane->finding;
    if (stands_for(pane, line, pane->selected_line) || pane_line_is_sought(pane, line, false) ||
        pane->matches[line])
        scene_box(painter->scene, box, colour_tint(COLOUR_MARK, line == pane->selected_line ? 0.5F : 0.25F));
    if (!finding || !(is_line_of(pane, line, finding->use) || is_line_of(pane, line, finding->cause) ||
                      is_line_of(pane, line, finding->site)))
        return;
    bool is_reported =
        is_line_of(pane, line, finding->site.statement == TRACE_NONE ? finding->use : finding->site);
    uint32_t colour = severity_colour(finding->severity);
    if (line != pane->selected_line)
        scene_box(painter->scene, box, colour_tint(colour, is_reported ? 0.2F : 0.09F));
    scene_box(painter->scene, (struct box){box.x, box.y, 3, box.height}, colour);
}

static void paint_line(const struct painter *painter, uint32_t line, struct box box)
{
    const struct summary *summary = painter->pane->summary;
    const struct line_summary *place = &summary->lines[line];
    enum code_side side = summary_side_of(summary, line);
    paint_highlight(painter, line, box);
    if (line > summary->sides[side].first && place[-1].source != place->source)
        scene_box(painter->scene, (struct box){box.x, box.y, box.width, 1}, COLOUR_FAINT);
    scene_add_hit(painter->scene, box, (struct item){ITEM_LINE, painter->pane_index, 0, line});

    struct box cell = {box.x + COLUMN_GAP, box.y, STALL_WIDTH, box.height};
    if (summary->trace->unit == TRACE_STEPS)
        paint_step(painter, line, cell);
    else
        paint_stall(painter, line, cell);
    cell =
        (struct box){box_right(cell) + COLUMN_GAP, box.y, number_width(painter->view, summary), box.height};
    label_write(painter->scene, cell, (struct pen){FONT_CODE, COLOUR_FAINT, ALIGN_RIGHT},
                line_name(summary->trace, place->source, place->number, true).text);
    cell.x = box_right(cell) + COLUMN_GAP;
    cell.width = box_right(box) - COLUMN_GAP - cell.x;
    struct span text = trace_line_text(summary->trace, place->source, place->number).code;
    (side == SIDE_USER ? paint_user_code : paint_code)(painter, text, place->issues || place->stalled, cell);
}

/* `line` is one of those on show, or TRACE_NONE. */
static void paint_heading(const struct painter *painter, uint32_t line, struct box box)
{
    struct scene *scene = painter->scene;
    const struct trace *trace = painter->pane->trace;
    scene_box(scene, box, COLOUR_PANEL);
    scene_box(scene, (struct box){box.x, box.y - 1, box.width, 2}, COLOUR_BORDER);
    scene_box(scene, (struct box){box.x, box_bottom(box) - 1, box.width, 1}, COLOUR_BORDER);
    if (line == TRACE_NONE)
        return;
    const struct trace_source *source =
        TRACE_AT(trace->sources, source, painter->pane->summary->lines[line].source);
    const char *prefix = source->role == SOURCE_LISTING ? "Machine code of " : "";
    g_autofree char *base = g_path_get_basename(source->path);
    const char *path = label_format(scene, "%s%s", prefix, source->path),
               *name = label_format(scene, "%s%s", prefix, base);
    struct box room = {box.x + COLUMN_GAP, box.y + 6, box.width - 2 * COLUMN_GAP, 18};
    if (LABEL_CHOOSE(scene, room, ((struct pen){FONT_BOLD, COLOUR_INK}), path) == 0)
        label_write(scene, room, (struct pen){FONT_BOLD, COLOUR_INK}, name);
    room.y += room.height;
    label_write(scene, room, (struct pen){FONT_SMALL, COLOUR_MUTED},
                trace->unit == TRACE_STEPS ? "the step that each line takes"
                                           : label_format(scene, "cycles stalled at each line, over %s%s",
                                                          quantity(trace->waves->len, "wave").text,
                                                          trace_has_summaries(trace) ? ", by estimate" : ""));
}

static void paint_side(const struct painter *painter, enum code_side side)
{
    const struct pane *pane = painter->pane;
    const struct code_column *column = &pane->columns[side];
    struct box box = column->box,
               heading = {box.x, box.y - SOURCE_HEADING_HEIGHT, box.width, SOURCE_HEADING_HEIGHT};
    struct box whole = {box.x, heading.y, box.width, heading.height + box.height};
    painter->scene->clip = box_intersect(whole, painter->view->frame.side);
    if (box_is_empty(painter->scene->clip) || (side == SIDE_USER && box_is_empty(box)))
        return;
    uint32_t top = pane->summary->sides[side].first + column->top;
    uint32_t count = MIN(pane_source_capacity(pane, side), pane->summary->sides[side].count - column->top);
    paint_heading(painter, count ? top + count / 2 : TRACE_NONE, heading);
    for (uint32_t i = 0; i < count; i++)
        paint_line(painter, top + i,
                   (struct box){box.x + 1, box.y + (float)(i * LINE_HEIGHT), box.width - 1, LINE_HEIGHT});
    scene_box(painter->scene, (struct box){box.x, whole.y, 1, whole.height}, COLOUR_BORDER);
}

void paint_source(const struct painter *painter)
{
    for (enum code_side side = 0; side < SIDE_COUNT; side++)
        paint_side(painter, side);
}
