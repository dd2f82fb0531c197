/* Starts wavesim-viewer, which draws the window and PNG files. It is a program of its own so that nothing
 * else needs SDL. */
#pragma once

#include "viz/view.h"

/* Where the viewer is; NULL, after printing why, if it was not built. The caller frees it. */
char *viewer_find(void);

/* Replaces this process with the viewer, which reads the traces at `paths`. `png` may be NULL. Returns an
 * exit status only if that fails. */
int viewer_start(const char *viewer, const GPtrArray *paths, const char *png, struct picture_size size,
                 const struct view_settings *settings);
