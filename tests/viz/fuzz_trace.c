/* Reads a trace, and shows whatever is accepted. */
#include "tests/support/fuzz.h"
#include "traces/timeline/chrome.h"
#include "viz/input.h"
#include "viz/navigate.h"
#include "viz/paint/paint.h"
#include "viz/terminal.h"

static float advance_of(G_GNUC_UNUSED void *context, enum font font, G_GNUC_UNUSED gunichar character)
{
    return font_styles[font].size / 2;
}

static void show(struct trace *trace)
{
    const struct view_settings settings = {0};
    struct view view;
    view_init(&view, &trace, 1, &settings);
    g_autoptr(GString) text = g_string_new(NULL);
    terminal_write(&view, TERMINAL_MIN_COLUMNS, true, text);
    view.metrics = (struct metrics){advance_of, NULL};
    view_resize(&view, 800, 600);
    navigate_open(&view, &settings);
    struct scene scene;
    scene_init(&scene, view.metrics);
    for (const char *key = "nle0"; *key; key++) {
        paint_view(&view, &scene);
        input_move(&view, (struct point){300, (float)(view.frame.ruler.y + *key)});
        input_key(&view, *key);
    }
    scene_clear(&scene);
    view_clear(&view);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    struct problems problems = {0};
    struct trace *trace = trace_read(bytes, "fuzz.json", &problems);
    if (trace)
        show(trace);
    trace_free(trace);
    problems_clear(&problems);
    return 0;
}
