/* Text in a scene. It is shown whole, shortened at a marked place, or not at all: never cut by an edge.
 * All of it must be UTF-8. */
#pragma once

#include "viz/scene.h"

enum alignment { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT };

struct pen {
    enum font font;
    uint32_t colour;
    enum alignment alignment;
};

float label_width(const struct metrics *metrics, enum font font, const char *text);

/* Writes in the middle of the room's height, with an ellipsis if need be. Returns the width that it took. */
float label_write(struct scene *scene, struct box room, struct pen pen, const char *text);
/* Writes the first of some wordings, ending with NULL, that fits whole. Returns the width that it took. */
float label_choose(struct scene *scene, struct box room, struct pen pen, const char *const *wordings);
#define LABEL_CHOOSE(scene, room, pen, ...) \
    label_choose(scene, room, pen, (const char *const[]){__VA_ARGS__, NULL})

/* The part of a room that no obstacle crosses: the one at the side where text is aligned, or for centred text
 * a wide one. */
struct box label_clear_room(const struct scene *scene, struct box room, enum alignment alignment);

/* Appends `text` to `lines`, broken at spaces to fit `width`, until there are `limit` lines; the last of
 * those takes all that is left. The array must free its strings. */
void label_wrap(const struct metrics *metrics, enum font font, const char *text, float width, unsigned limit,
                GPtrArray *lines);

/* A string that lasts as long as the frame. */
G_GNUC_PRINTF(2, 3) const char *label_format(struct scene *scene, const char *format, ...);
