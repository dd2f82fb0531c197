/* One line of progress on standard error, shown only on a terminal and only once the work has taken a while.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct progress {
    bool enabled, showing;
    gint64 next_update;
};

struct progress progress_start(void);
/* Cheap enough to call often. */
G_GNUC_PRINTF(2, 3) void progress_update(struct progress *progress, const char *format, ...);
/* Call before printing anything else, and at the end. */
void progress_hide(struct progress *progress);
