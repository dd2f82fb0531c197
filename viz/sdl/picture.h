/* The view as a PNG file. */
#pragma once

#include "viz/view.h"

bool picture_save(struct view *view, const struct view_settings *settings, struct picture_size size,
                  const char *path, GError **error);
