/* A flag for a reader outside the launch, written while data that another wave stored for that reader may
 * still be in flight. With no reader here there is no conflict to meet, so the intent is read from the
 * scopes. */
#pragma once

#include "sim/run/observers/log.h"

/* When the run concludes, each barrier that let such a store pass gets a warning, unless a finding stands
 * there. */
void observe_early_flags(struct gpu *gpu, struct run_log *log);
