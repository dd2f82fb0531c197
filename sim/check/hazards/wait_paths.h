/* Whether the path on which too few wait states pass can be taken. */
#pragma once

#include "sim/check/hazards/shortfalls.h"

/* What has been asked so far. The paths in shortfalls live as long as it does. */
GHashTable *wait_paths_new(void);

/* False if no path that can be taken falls short. Otherwise it may correct the shortfall's cause and raise
 * its count, and gives it the path. */
bool wait_paths_confirm(GHashTable *asked, struct inspection *inspection, const struct open_window *window,
                        struct shortfall *shortfall);
