/* Characters as masks, made with SDL2_ttf on first use. They are several times wider than they are drawn, so
 * that each can be placed to a fraction of a pixel and small text keeps its even spacing. */
#pragma once

#include "viz/scene.h"

enum { GLYPH_OVERSAMPLING = 4 };

struct glyph {
    /* Each byte is the cover of a pixel that starts at that subpixel. */
    uint8_t *mask;
    int width, height;
    int left, top; /* Of the mask, from the pen on the baseline: in subpixels, and in pixels. */
    float advance; /* In points. */
};

struct glyphs;

/* `scale` is pixels to a point. NULL, with an error, if there are no fonts. */
struct glyphs *glyphs_new(float scale, GError **error);
void glyphs_free(struct glyphs *glyphs);
const struct glyph *glyphs_find(struct glyphs *glyphs, enum font font, gunichar character);
struct metrics glyphs_metrics(struct glyphs *glyphs);
