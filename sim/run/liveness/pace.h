/* Runs a launch to its end, or stops it when it may never get there.
 *
 * A launch makes progress when a wave ends or a buffer's page is touched for the first time, and may do only
 * so much work without any. Thousands of waves that take turns are slow to show progress even when all is
 * well, so before that limit is met, one workgroup is run again by itself. If this pilot ends, the others get
 * the time that it took. */
#pragma once

#include "isa/metadata.h"
#include "sim/run/machine/dispatch.h"

/* The dispatcher has been started. `metadata` may be NULL. */
void pace_run(struct gpu *gpu, struct dispatcher *dispatcher, const struct kernel_metadata *metadata);
