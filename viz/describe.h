/* What there is to say about something on show. */
#pragma once

#include "viz/view.h"

/* A heading and then details, a line each; no lines if there is nothing to say. `time` is where the pointer
 * is. */
GPtrArray *describe_item(const struct view *view, struct item item, double time);
/* One line on where the user is: the times in view, and the finding, selection and measurement. */
char *describe_view(const struct view *view);
