/* Turns the state of a view into a scene. */
#pragma once

#include "viz/view.h"

void paint_view(const struct view *view, struct scene *scene);
