/* Draws a scene into pixels, for the window and for PNG files alike. SDL's renderers cannot smooth a line,
 * and its software one is slow to tint a glyph. */
#pragma once

#include "viz/sdl/glyphs.h"

#include <SDL.h>

/* It borrows all that it points to. */
struct canvas {
    uint32_t *pixels; /* 0x00RRGGBB */
    int width, height;
    size_t stride; /* Pixels from one row to the next. */
    struct glyphs *glyphs;
    float scale; /* Pixels to a point; that of the glyphs. */
};

void canvas_draw(const struct canvas *canvas, const struct scene *scene);
/* Draws straight into a streaming texture of the canvas's size, in place of its `pixels`, and shows that. */
bool canvas_present(struct canvas canvas, const struct scene *scene, SDL_Renderer *renderer,
                    SDL_Texture *texture);
bool canvas_save_png(const struct canvas *canvas, const char *path, GError **error);
