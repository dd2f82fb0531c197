/* The viewer's window. */
#pragma once

#include "viz/view.h"

/* Returns when the user closes it, and the process should then end. False, with an error, if it cannot be
 * shown. */
bool window_run(struct view *view, const struct view_settings *settings, struct picture_size size,
                GError **error);
