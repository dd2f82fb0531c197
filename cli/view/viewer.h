/* The window and PNG files need SDL, so only wavesim-viewer can draw them. It is the same program as wavesim,
 * with viewer_within.c in place of viewer_apart.c. */
#pragma once

#include "viz/view.h"

/* Draws into the file `png`, or if that is NULL into a window. */
typedef bool (*view_drawer)(struct view *view, const struct view_settings *settings, struct picture_size size,
                            const char *png, GError **error);

/* In wavesim this starts again as the viewer, with the command's `arguments`. NULL after printing why not. */
view_drawer viewer_enter(char *const *arguments);
