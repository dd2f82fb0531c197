/* For the benchmark: prints the CPU milliseconds of each frame of a tour through a trace, at every zoom, with
 * waves collapsed and expanded. A frame is laid out, drawn, and copied by SDL's software renderer. */
#include "base/input_bytes.h"
#include "traces/timeline/chrome.h"
#include "viz/input.h"
#include "viz/paint/paint.h"
#include "viz/sdl/canvas.h"

#include <time.h>

enum { WIDTH = 1920, HEIGHT = 1080, ZOOM_STEPS = 60, REPEATS = 3 };

struct screen {
    struct scene scene;
    struct canvas canvas;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
};

/* The least of a few tries, as other programs disturb the caches. */
static double time_frame(const struct view *view, struct screen *screen)
{
    clock_t least = 0;
    for (int i = 0; i < REPEATS; i++) {
        clock_t start = clock();
        paint_view(view, &screen->scene);
        canvas_present(screen->canvas, &screen->scene, screen->renderer, screen->texture);
        clock_t taken = clock() - start;
        least = i ? MIN(least, taken) : taken;
    }
    return 1000.0 * (double)least / CLOCKS_PER_SEC;
}

static void tour(struct trace *trace, struct screen *screen)
{
    struct view view;
    view_init(&view, &trace, 1, &(struct view_settings){0});
    view.metrics = screen->scene.metrics;
    view_resize(&view, WIDTH, HEIGHT);
    input_move(&view, (struct point){WIDTH / 3.0F, HEIGHT / 3.0F});
    for (const char *key = "cef"; *key; key++) {
        input_key(&view, *key);
        input_key(&view, '0');
        for (int i = 0; i < ZOOM_STEPS; i++) {
            printf("%.2f\n", time_frame(&view, screen));
            input_wheel(&view, 0, 1, false);
        }
    }
    view_clear(&view);
}

int main(int argc, char **argv)
{
    g_autoptr(GBytes) bytes = argc == 2 ? file_read(argv[1], NULL) : NULL;
    struct trace *trace = bytes ? trace_read(bytes, argv[1], &(struct problems){0}) : NULL;
    struct screen screen = {
        .canvas = {.width = WIDTH, .height = HEIGHT, .glyphs = glyphs_new(1, NULL), .scale = 1}};
    if (!trace || !screen.canvas.glyphs)
        return EXIT_FAILURE;
    scene_init(&screen.scene, glyphs_metrics(screen.canvas.glyphs));
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 32, SDL_PIXELFORMAT_RGB888);
    screen.renderer = SDL_CreateSoftwareRenderer(surface);
    screen.texture = SDL_CreateTexture(screen.renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                                       WIDTH, HEIGHT);
    tour(trace, &screen);
    SDL_DestroyRenderer(screen.renderer);
    SDL_FreeSurface(surface);
    scene_clear(&screen.scene);
    glyphs_free(screen.canvas.glyphs);
    trace_free(trace);
    return EXIT_SUCCESS;
}
