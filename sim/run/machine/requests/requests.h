/* Memory instructions, from their issue to the moment when they are performed. LDS, scratch, scalar loads and
 * hits in the first cache are performed as they issue; the rest wait in the event queue until they reach GL2.
 */
#pragma once

#include "sim/exec/copy.h"
#include "sim/run/machine/gpu.h"

/* Each is called at the wave's `cycle`. */
void request_access(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                    struct completion *completion);
void request_cache_control(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                           struct completion *completion);
/* Performs a part of a copy at once. */
void request_copy(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                  const struct copy_batch *batch, struct completion *completion);
void request_arrive(struct gpu *gpu, struct gpu_event *event);
/* Performs the wave's requests now, ahead of their time. */
void requests_hurry(struct gpu *gpu, struct gpu_wave *wave);
