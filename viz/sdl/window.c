#include "viz/sdl/window.h"

#include "viz/describe.h"
#include "viz/input.h"
#include "viz/navigate.h"
#include "viz/paint/paint.h"
#include "viz/sdl/canvas.h"

#include <locale.h>

enum { DEFAULT_HEIGHT = 960, PLAIN_DPI = 96 };

struct window {
    SDL_Window *handle;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    struct canvas canvas;
    struct scene scene;
    struct view *view;
    float zoom; /* SDL's units to a point. They are pixels on X11, and already points on Wayland. */
    bool is_closed;
};

static bool fail(GError **error, const char *reason)
{
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                "cannot open a window (%s); --png and --text need none", reason);
    return false;
}

/* X11 leaves scaling to each program. */
static float default_zoom(void)
{
    float dpi;
    if (!g_str_equal(SDL_GetCurrentVideoDriver(), "x11") || SDL_GetDisplayDPI(0, NULL, &dpi, NULL) != 0)
        return 1;
    return CLAMP(floorf(2 * dpi / PLAIN_DPI) / 2, 1, 3);
}

static bool open_window(struct window *window, struct picture_size size, GError **error)
{
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    /* Ctrl-C is not a clean exit. */
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    /* SDL sets no title in a locale that Xlib does not know, such as C.UTF-8. */
    setlocale(LC_CTYPE, "C");
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return fail(error, SDL_GetError());
    /* With no display SDL falls back on a driver whose windows nobody can see, or close. */
    if (g_strv_contains((const char *[]){"offscreen", "dummy", NULL}, SDL_GetCurrentVideoDriver()))
        return fail(error, "there is no display");
    /* X11 takes a frame from memory, so OpenGL would only slow the start. */
    if (g_str_equal(SDL_GetCurrentVideoDriver(), "x11")) {
        SDL_SetHint(SDL_HINT_RENDER_DRIVER, "software");
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    }
    window->zoom = size.scale ? (float)size.scale : default_zoom();
    SDL_Rect screen = {0, 0, G_MAXINT, G_MAXINT};
    SDL_GetDisplayUsableBounds(0, &screen);
    float width = size.width ? (float)size.width * window->zoom
                             : MIN(DEFAULT_WIDTH * window->zoom, (float)screen.w * 0.92F);
    float height = size.height ? (float)size.height * window->zoom
                               : MIN(DEFAULT_HEIGHT * window->zoom, (float)screen.h * 0.92F);
    window->handle = SDL_CreateWindow("wavesim", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, (int)width,
                                      (int)height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    window->renderer = window->handle ? SDL_CreateRenderer(window->handle, -1, 0) : NULL;
    if (!window->renderer)
        return fail(error, SDL_GetError());
    SDL_SetWindowMinimumSize(window->handle, (int)(VIEW_MIN_WIDTH * window->zoom),
                             (int)(VIEW_MIN_HEIGHT * window->zoom));
    return true;
}

/* Follows the window's size, and the density of the display that it is on. */
static bool fit_window(struct window *window, GError **error)
{
    struct canvas *canvas = &window->canvas;
    int units, width, height;
    SDL_GetWindowSize(window->handle, &units, NULL);
    SDL_GetRendererOutputSize(window->renderer, &width, &height);
    float scale = window->zoom * (float)width / (float)units;
    if (width == canvas->width && height == canvas->height && scale == canvas->scale)
        return true;
    if (scale != canvas->scale) {
        g_clear_pointer(&canvas->glyphs, glyphs_free);
        canvas->glyphs = glyphs_new(scale, error);
    }
    if (!canvas->glyphs)
        return false;
    *canvas = (struct canvas){.width = width, .height = height, .glyphs = canvas->glyphs, .scale = scale};
    g_clear_pointer(&window->texture, SDL_DestroyTexture);
    window->texture = SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                                        width, height);
    window->scene.metrics = window->view->metrics = glyphs_metrics(canvas->glyphs);
    view_resize(window->view, (float)width / scale, (float)height / scale);
    return window->texture || fail(error, SDL_GetError());
}

static bool present(struct window *window, GError **error)
{
    paint_view(window->view, &window->scene);
    if (!canvas_present(window->canvas, &window->scene, window->renderer, window->texture))
        return fail(error, SDL_GetError());
    g_autofree char *place = describe_view(window->view);
    g_autofree char *title = g_strconcat(place, " | wavesim", NULL);
    SDL_SetWindowTitle(window->handle, title);
    return true;
}

/* 0 for a key that comes as text, or does nothing. */
static gunichar key_of(SDL_Keysym key)
{
    static const struct {
        SDL_Keycode code;
        gunichar key;
    } keys[] = {
        {SDLK_LEFT, KEY_LEFT}, {SDLK_RIGHT, KEY_RIGHT},         {SDLK_UP, KEY_UP},
        {SDLK_DOWN, KEY_DOWN}, {SDLK_PAGEUP, KEY_PAGE_UP},      {SDLK_PAGEDOWN, KEY_PAGE_DOWN},
        {SDLK_HOME, KEY_HOME}, {SDLK_BACKSPACE, KEY_BACKSPACE}, {SDLK_ESCAPE, KEY_ESCAPE},
        {SDLK_F1, '?'},
    };
    if (key.sym == SDLK_RETURN || key.sym == SDLK_KP_ENTER)
        return key.mod & KMOD_SHIFT ? KEY_SHIFT_ENTER : KEY_ENTER;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i].code == key.sym)
            return keys[i].key;
    return 0;
}

static void move_pointer(struct window *window, int x, int y)
{
    input_move(window->view, (struct point){(float)x / window->zoom, (float)y / window->zoom});
}

static void handle(struct window *window, const SDL_Event *event)
{
    struct view *view = window->view;
    bool has_shift = SDL_GetModState() & KMOD_SHIFT;
    switch (event->type) {
    case SDL_QUIT:
        window->is_closed = true;
        break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_LEAVE && view->drag == DRAG_NONE)
            move_pointer(window, -1, -1);
        break;
    case SDL_KEYDOWN:
        if (key_of(event->key.keysym))
            input_key(view, key_of(event->key.keysym));
        break;
    case SDL_TEXTINPUT:
        for (const char *text = event->text.text; *text; text = g_utf8_next_char(text))
            window->is_closed |= !input_key(view, g_utf8_get_char(text));
        break;
    case SDL_MOUSEMOTION:
        move_pointer(window, event->motion.x, event->motion.y);
        break;
    case SDL_MOUSEBUTTONDOWN:
        move_pointer(window, event->button.x, event->button.y);
        input_press(view, has_shift || event->button.button == SDL_BUTTON_RIGHT);
        break;
    case SDL_MOUSEBUTTONUP:
        input_release(view, &window->scene);
        break;
    case SDL_MOUSEWHEEL:
        input_wheel(view, event->wheel.preciseX, event->wheel.preciseY, has_shift);
        break;
    default:
        break;
    }
}

/* It sleeps until there is an event, and draws once for all that have come. */
static bool run_events(struct window *window, GError **error)
{
    while (!window->is_closed) {
        if (!fit_window(window, error) || !present(window, error))
            return false;
        SDL_Event event;
        if (!SDL_WaitEvent(&event))
            return fail(error, SDL_GetError());
        do
            handle(window, &event);
        while (SDL_PollEvent(&event));
    }
    return true;
}

bool window_run(struct view *view, const struct view_settings *settings, struct picture_size size,
                GError **error)
{
    struct window window = {.view = view};
    view->is_interactive = true;
    scene_init(&window.scene, (struct metrics){0});
    bool is_well = open_window(&window, size, error) && fit_window(&window, error);
    if (is_well) {
        navigate_open(view, settings);
        is_well = run_events(&window, error);
    }
    scene_clear(&window.scene);
    g_clear_pointer(&window.canvas.glyphs, glyphs_free);
    /* The window goes with the process. SDL wakes itself through a second connection to X11, and Xlib exits
     * with status 1 if such a message arrives after the window has been destroyed. */
    return is_well;
}
