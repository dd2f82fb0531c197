/* What joins rows: waits to the operations that released them, and the waves of a barrier. */
#include "viz/paint/parts.h"

#include <math.h>

/* Links that would stand closer than this, on average, are left out. */
enum { RELEASE_SPACING = 12, BARRIER_SPACING = 48, NARROWEST_RELEASED = 5 };

void paint_releases(struct painter *painter, uint32_t wave)
{
    struct box slices = painter_enter_wave(painter, wave);
    const GArray *waits = painter->wave->waits;
    unsigned first = TRACE_COUNT_UNTIL(waits, wait, start, (uint64_t)MAX(painter->start, 0));
    unsigned end = TRACE_COUNT_UNTIL(waits, wait, start, (uint64_t)MAX(painter->end, 0));
    if (!painter->pane->waves[wave].is_expanded || (float)(end - first) > slices.width / NARROWEST_RELEASED)
        return;
    float previous = -G_MAXFLOAT;
    for (unsigned i = first - MIN(first, COUNTER_COUNT); i < end; i++) {
        const struct trace_wait *wait = TRACE_AT(waits, wait, i);
        struct box span = painter_span(painter, wait->start, wait->end);
        float x = roundf(box_right(span) - MIN(span.width / 2, 6));
        if (wait->released_by == TRACE_NONE || span.width < NARROWEST_RELEASED ||
            fabsf(x - previous) < RELEASE_SPACING)
            continue;
        previous = x;
        struct box bar = operation_bar(painter, wave, wait->released_by);
        uint32_t colour = activity_colour(wait->counter);
        scene_outline(painter->scene, bar, 1, colour);
        scene_arrow(painter->scene, (struct point){x, box_bottom(slices)},
                    (struct point){x, MAX(bar.y, box_bottom(slices) + 8)}, 1.5F, COLOUR_INK);
    }
}

/* The middle of the next wave of the workgroup, or `own` if there is none. */
static float middle_of(struct painter *painter, uint32_t wave, float own)
{
    return wave == TRACE_NONE ? own : box_middle(painter_enter_wave(painter, wave));
}

void paint_barriers(struct painter *painter, uint32_t wave)
{
    struct scene *scene = painter->scene;
    const struct wave_state *state = &painter->pane->waves[wave];
    float middle = middle_of(painter, wave, 0), top = middle_of(painter, state->above, middle);
    /* A wave that is in view draws the link down to this one. */
    top = top < painter->area.y ? top : middle;
    float bottom = middle_of(painter, state->below, middle);
    struct box slices = painter_enter_wave(painter, wave);
    const GArray *barriers = painter->wave->barriers;
    unsigned first = TRACE_COUNT_UNTIL(barriers, barrier, signal, (uint64_t)MAX(painter->start, 0));
    unsigned end = TRACE_COUNT_UNTIL(barriers, barrier, signal, (uint64_t)MAX(painter->end, 0));
    if ((float)(end - first) > slices.width / BARRIER_SPACING)
        return;
    for (unsigned i = first - MIN(first, 1); i < end; i++) {
        struct point signal = {view_x(painter->view, (double)TRACE_AT(barriers, barrier, i)->signal),
                               box_bottom(slices)};
        float meeting = roundf(view_x(painter->view, (double)painter->summary->meetings[i]));
        struct box link = {meeting - 1, top, 1, bottom - top};
        scene_box(scene, link, COLOUR_BARRIER);
        scene_add_obstacle(scene, link);
        scene_box(scene, (struct box){meeting - 1, slices.y, 2, slices.height}, COLOUR_BARRIER);
        scene_box(scene, (struct box){signal.x, signal.y - 1, meeting - signal.x, 2}, COLOUR_BARRIER);
        scene_diamond(scene, signal, 5.5F, COLOUR_PAPER);
        scene_diamond(scene, signal, 4, COLOUR_BARRIER);
        scene_add_hit(scene, (struct box){signal.x - 5, signal.y - 5, 10, 10},
                      painter_item(painter, ITEM_BARRIER, i));
    }
}
