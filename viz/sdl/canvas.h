/* Draws a scene into pixels, for the window and for PNG files alike. SDL's renderers cannot smooth a line,
 * and its software one is slow to tint a glyph. */
#pragma once

#include "viz/sdl/glyphs.h"

struct canvas {
    uint32_t *pixels; /* 0x00RRGGBB, row after row. */
    int width, height;
    float scale; /* Pixels to a point. */
    struct glyphs *glyphs;
};

/* Start with a zeroed canvas. False, with an error, if there are no fonts; it must still be cleared. */
bool canvas_set_scale(struct canvas *canvas, float scale, GError **error);
void canvas_resize(struct canvas *canvas, int width, int height);
void canvas_clear(struct canvas *canvas);

void canvas_draw(const struct canvas *canvas, const struct scene *scene);
bool canvas_save_png(const struct canvas *canvas, const char *path, GError **error);
