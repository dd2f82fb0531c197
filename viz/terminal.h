/* A timeline in characters. */
#pragma once

#include "viz/view.h"

enum { TERMINAL_MIN_COLUMNS = 40 };

void terminal_write(const struct view *view, unsigned columns, bool colour, GString *out);
