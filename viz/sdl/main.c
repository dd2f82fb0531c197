/* wavesim-viewer: the part of `wavesim view` that needs SDL. That command checks the options and starts it.
 */
#include "traces/finding_text.h"
#include "traces/timeline/chrome.h"
#include "viz/navigate.h"
#include "viz/paint/paint.h"
#include "viz/sdl/canvas.h"
#include "viz/sdl/window.h"

#include <math.h>

enum { STATUS_FAILED = 2 };

struct viewer_request {
    char *png;
    struct picture_size size;
    struct view_settings settings;
};

static bool parse_request(int *argc, char ***argv, struct viewer_request *request)
{
    gboolean is_linear = FALSE, expand_all = FALSE;
    const GOptionEntry entries[] = {
        {"png", 0, 0, G_OPTION_ARG_FILENAME, &request->png},
        {"width", 0, 0, G_OPTION_ARG_INT, &request->size.width},
        {"height", 0, 0, G_OPTION_ARG_INT, &request->size.height},
        {"scale", 0, 0, G_OPTION_ARG_DOUBLE, &request->size.scale},
        {"start", 0, 0, G_OPTION_ARG_INT64, &request->settings.start},
        {"end", 0, 0, G_OPTION_ARG_INT64, &request->settings.end},
        {"linear", 0, 0, G_OPTION_ARG_NONE, &is_linear},
        {"expand", 0, 0, G_OPTION_ARG_NONE, &expand_all},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, entries, NULL);
    bool is_parsed = g_option_context_parse(context, argc, argv, NULL);
    request->settings.is_linear = is_linear;
    request->settings.expand_all = expand_all;
    return is_parsed && *argc > 1 && *argc <= 1 + MAX_PANES;
}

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

static bool draw_png(struct view *view, const struct viewer_request *request, GError **error)
{
    struct canvas canvas = {.scale = request->size.scale ? (float)request->size.scale : 1};
    canvas.glyphs = glyphs_new(canvas.scale, error);
    if (!canvas.glyphs)
        return false;
    view->metrics = glyphs_metrics(canvas.glyphs);
    view_resize(view, (float)(request->size.width ? request->size.width : DEFAULT_WIDTH),
                (float)(request->size.height ? request->size.height : TALLEST_PNG));
    navigate_open(view, &request->settings);
    view_freeze(view);
    if (!request->size.height)
        fit_height(view, request->settings.expand_all || view->panes[0].trace->unit == TRACE_STEPS);
    /* Again, as what is in sight depends on the height. */
    navigate_open(view, &request->settings);
    struct scene scene;
    scene_init(&scene, view->metrics);
    paint_view(view, &scene);
    canvas.stride = canvas.width = (int)lroundf(view->width * canvas.scale);
    canvas.height = (int)lroundf(view->height * canvas.scale);
    canvas.pixels = g_malloc0_n(canvas.height, canvas.stride * sizeof(uint32_t));
    canvas_draw(&canvas, &scene);
    bool is_saved = canvas_save_png(&canvas, request->png, error);
    scene_clear(&scene);
    g_free(canvas.pixels);
    glyphs_free(canvas.glyphs);
    return is_saved;
}

static bool show(struct trace *const *traces, unsigned count, const struct viewer_request *request)
{
    struct view view;
    g_autoptr(GError) error = NULL;
    view_init(&view, traces, count, &request->settings);
    bool is_shown = view_check_range(&view, &request->settings, &error) &&
                    (request->png ? draw_png(&view, request, &error)
                                  : window_run(&view, &request->settings, request->size, &error));
    if (!is_shown)
        fprintf(stderr, "wavesim: error: %s\n", error->message);
    view_clear(&view);
    return is_shown;
}

int main(int argc, char **argv)
{
    struct viewer_request request = {0};
    if (!parse_request(&argc, &argv, &request)) {
        fputs("This is a part of wavesim. See 'wavesim view --help'.\n", stderr);
        g_free(request.png);
        return STATUS_FAILED;
    }
    struct problems problems = {0};
    struct trace *traces[MAX_PANES] = {0};
    for (int i = 1; i < argc; i++)
        traces[i - 1] = trace_load(argv[i], &problems);
    g_autoptr(GString) complaints = g_string_new(NULL);
    problems_write_text(&problems, false, complaints);
    fputs(complaints->str, stderr);

    bool is_shown = problems.count == 0 && show(traces, argc - 1, &request);
    for (unsigned i = 0; i < MAX_PANES; i++)
        trace_free(traces[i]);
    problems_clear(&problems);
    g_free(request.png);
    return is_shown ? 0 : STATUS_FAILED;
}
