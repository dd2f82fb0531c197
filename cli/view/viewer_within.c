#include "cli/view/viewer.h"
#include "viz/sdl/picture.h"
#include "viz/sdl/window.h"

static bool draw(struct view *view, const struct view_settings *settings, struct picture_size size,
                 const char *png, GError **error)
{
    return png ? picture_save(view, settings, size, png, error) : window_run(view, settings, size, error);
}

view_drawer viewer_enter(G_GNUC_UNUSED char *const *arguments)
{
    return draw;
}
