/* A witness's steps in words: a staircase of numbered lines, each at its step. */
#include "viz/paint/parts.h"

enum { BADGE_HEIGHT = 16, TEXT_GAP = 6, MOST_NOTES_IN_VIEW = 400 };

static float note_x(const struct painter *painter, unsigned index)
{
    return view_x(painter->view, (double)TRACE_AT(painter->wave->notes, note, index)->time + 0.5);
}

/* The words go on the side of the badge where they fit, within `room`. */
static void paint_note(const struct painter *painter, unsigned index, struct box room)
{
    struct scene *scene = painter->scene;
    const struct trace_note *note = TRACE_AT(painter->wave->notes, note, index);
    struct short_text number = numeral(summary_step_number(painter->pane->summary, note));
    float width = MAX(label_width(&scene->metrics, FONT_SMALL, number.text) + 8, BADGE_HEIGHT);
    struct box badge = {note_x(painter, index) - width / 2, box_middle(room) - BADGE_HEIGHT / 2.0F, width,
                        BADGE_HEIGHT};
    if (badge.x < room.x || box_right(badge) > box_right(room))
        return;
    struct box after = {box_right(badge) + TEXT_GAP, room.y, box_right(room) - box_right(badge) - TEXT_GAP,
                        room.height};
    struct box before = {room.x, room.y, badge.x - TEXT_GAP - room.x, room.height};
    struct pen pen = {note->is_weak ? FONT_BOLD : FONT_TEXT, note->is_weak ? COLOUR_VIOLATION : COLOUR_INK};
    bool goes_before =
        label_width(&scene->metrics, pen.font, note->text) > after.width && before.width > after.width;
    pen.alignment = goes_before ? ALIGN_RIGHT : ALIGN_LEFT;
    float taken = label_write(scene, goes_before ? before : after, pen, note->text) + TEXT_GAP;

    struct box whole = {goes_before ? badge.x - taken : badge.x, room.y, width + taken, room.height};
    bool is_marked = note->statement != TRACE_NONE && pane_is_marked(painter->pane, note->statement);
    /* It lies over the links, which would strike through the words. */
    scene->layer = LAYER_LINKS;
    scene_rounded(scene, box_inset(whole, -3, 1), 4,
                  is_marked ? colour_tint(COLOUR_MARK, 0.35F) : COLOUR_PAPER);
    scene_add_hit(scene, whole, painter_item(painter, ITEM_NOTE, index));
    scene_rounded(scene, badge, BADGE_HEIGHT / 2.0F, note->is_weak ? COLOUR_VIOLATION : COLOUR_MUTED);
    label_write(scene, badge, (struct pen){FONT_SMALL, COLOUR_PAPER, ALIGN_CENTRE}, number.text);
    scene->layer = LAYER_BASE;
}

void paint_notes(const struct painter *painter)
{
    const GArray *notes = painter->wave->notes;
    unsigned tiers = (unsigned)(painter->box.height / NOTE_HEIGHT);
    unsigned first =
        painter->start < 1 ? 0 : TRACE_COUNT_UNTIL(notes, note, time, (uint64_t)painter->start - 1);
    unsigned end = TRACE_COUNT_UNTIL(notes, note, time, (uint64_t)MAX(painter->end, 0));
    for (unsigned i = first; i < MIN(end, first + MOST_NOTES_IN_VIEW); i++) {
        /* Notes that share a tier each keep to the right of their badge. */
        float left =
            i >= first + tiers ? MAX(note_x(painter, i) - NOTE_HEIGHT, painter->box.x) : painter->box.x;
        float right = i + tiers < end ? MIN(note_x(painter, i + tiers) - NOTE_HEIGHT, box_right(painter->box))
                                      : box_right(painter->box);
        paint_note(painter, i,
                   (struct box){left, painter->box.y + ROW_PADDING + (float)(i % tiers * NOTE_HEIGHT),
                                right - left, NOTE_HEIGHT});
    }
}
