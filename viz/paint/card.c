/* The words of the finding on show, or of a witness's weak step. */
#include "viz/paint/parts.h"

enum { CARD_LINE = 18, CARD_PADDING = 9, MOST_MESSAGE_LINES = 3, MOST_LINES = 9, TAG_PADDING = 8 };

struct card {
    uint32_t colour;
    char *tag;
    GPtrArray *lines;
    unsigned message_lines;
    float text_left;
};

static void card_clear(struct card *card)
{
    g_free(card->tag);
    g_ptr_array_unref(card->lines);
}

static void add_text(const struct view *view, struct card *card, enum font font, const char *text,
                     unsigned limit)
{
    /* A third of a small window at most. */
    limit = MIN(limit, (unsigned)MAX(view->height / 3 / CARD_LINE - 1, 1));
    label_wrap(&view->metrics, font, text, view->width - card->text_left - PADDING, limit, card->lines);
}

static void add_message(const struct view *view, struct card *card, const char *message)
{
    float tag_width = label_width(&view->metrics, FONT_BOLD, card->tag) + 2 * TAG_PADDING;
    card->text_left = PADDING + MIN(tag_width, view->width / 3) + 12;
    add_text(view, card, FONT_BOLD, message, MOST_MESSAGE_LINES);
    card->message_lines = card->lines->len;
}

/* It has no lines if there is nothing to say. */
static struct card card_of(const struct view *view)
{
    struct card card = {.colour = COLOUR_VIOLATION, .lines = g_ptr_array_new_with_free_func(g_free)};
    const struct pane *pane;
    const struct trace_finding *finding = view_finding(view, &pane);
    struct item weak = view_weak_step(view);
    if (finding) {
        card.colour = severity_colour(finding->severity);
        card.tag = g_strdup_printf("%s: %s", severity_name(finding->severity), finding->rule);
        add_message(view, &card, finding->message);
        for (unsigned i = 0; i < finding->notes->len; i++)
            add_text(view, &card, FONT_TEXT, finding->notes->pdata[i], MOST_LINES);
        g_autofree char *timing = words_timing(pane->summary, finding);
        add_text(view, &card, FONT_TEXT, timing ? timing : "", MOST_LINES);
    } else if (weak.kind != ITEM_NONE) {
        const struct trace_note *note =
            TRACE_AT(pane_wave(&view->panes[weak.pane], weak.wave)->notes, note, weak.index);
        card.tag = g_strdup_printf("weak step %u", summary_step_number(view->panes[weak.pane].summary, note));
        add_message(view, &card, note->text);
    }
    return card;
}

float card_height(const struct view *view)
{
    struct card card = card_of(view);
    unsigned lines = card.lines->len ? MAX(card.lines->len, view_finding_count(view) > 1 ? 2 : 1) : 0;
    card_clear(&card);
    return lines ? (float)(lines * CARD_LINE + 2 * CARD_PADDING) : 0;
}

void paint_card(const struct view *view, struct scene *scene)
{
    struct box box = view->frame.card;
    if (box_is_empty(box))
        return;
    struct card card = card_of(view);
    scene_box(scene, box, colour_tint(card.colour, 0.07F));
    scene_box(scene, (struct box){0, box_bottom(box) - 1, box.width, 1}, colour_tint(card.colour, 0.3F));

    struct box tag = {PADDING, box.y + CARD_PADDING, card.text_left - PADDING - 12, CARD_LINE};
    scene_rounded(scene, box_inset(tag, 0, -1), 4, card.colour);
    label_write(scene, tag, (struct pen){FONT_BOLD, COLOUR_PAPER, ALIGN_CENTRE}, card.tag);
    unsigned count = view_finding_count(view);
    if (count > 1) {
        const char *place = label_format(scene, "%d of %u", view->finding + 1, count);
        tag.y += CARD_LINE + 2;
        LABEL_CHOOSE(scene, tag, ((struct pen){FONT_SMALL, COLOUR_MUTED, ALIGN_CENTRE}),
                     view->is_interactive ? label_format(scene, "%s  ·  n for next", place) : place, place);
    }
    for (unsigned i = 0; i < card.lines->len; i++) {
        struct box room = {card.text_left, box.y + CARD_PADDING + (float)(i * CARD_LINE),
                           box.width - card.text_left - PADDING, CARD_LINE};
        label_write(scene, room, (struct pen){i < card.message_lines ? FONT_BOLD : FONT_TEXT, COLOUR_INK},
                    card.lines->pdata[i]);
    }
    card_clear(&card);
}
