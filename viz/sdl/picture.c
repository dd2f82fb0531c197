#include "viz/sdl/picture.h"

#include "viz/navigate.h"
#include "viz/paint/paint.h"
#include "viz/sdl/canvas.h"

#include <math.h>

/* As tall as its rows, or if they are too many, ending with a whole one. */
static void fit_height(struct view *view, bool is_expanded)
{
    float tallest = is_expanded ? TALLEST_EXPANDED_PNG : TALLEST_PNG;
    view_resize(view, view->width, CLAMP(view_natural_height(view), VIEW_MIN_HEIGHT, tallest));
    const struct pane *pane = &view->panes[0];
    uint32_t cut = pane_row_below(pane, pane->rows_box.height);
    if (view->pane_count == 1 && cut < pane->rows->len)
        view_resize(view, view->width,
                    view->height - pane->rows_box.height + (float)pane_row(pane, cut)->top);
}

bool picture_save(struct view *view, const struct view_settings *settings, struct picture_size size,
                  const char *path, GError **error)
{
    struct canvas canvas = {.scale = size.scale ? (float)size.scale : 1};
    canvas.glyphs = glyphs_new(canvas.scale, error);
    if (!canvas.glyphs)
        return false;
    view->metrics = glyphs_metrics(canvas.glyphs);
    view_resize(view, (float)(size.width ? size.width : DEFAULT_WIDTH),
                (float)(size.height ? size.height : TALLEST_PNG));
    navigate_open(view, settings);
    view_freeze(view);
    if (!size.height)
        fit_height(view, settings->expand_all || view->panes[0].trace->unit == TRACE_STEPS);
    /* Again, as what is in sight depends on the height. */
    navigate_open(view, settings);
    struct scene scene;
    scene_init(&scene, view->metrics);
    paint_view(view, &scene);
    canvas.stride = canvas.width = (int)lroundf(view->width * canvas.scale);
    canvas.height = (int)lroundf(view->height * canvas.scale);
    canvas.pixels = g_malloc0_n(canvas.height, canvas.stride * sizeof(uint32_t));
    canvas_draw(&canvas, &scene);
    bool is_saved = canvas_save_png(&canvas, path, error);
    scene_clear(&scene);
    g_free(canvas.pixels);
    glyphs_free(canvas.glyphs);
    return is_saved;
}
