/* A shortcut for the commonest access of a tiled kernel: all lanes load whole words from LDS, in the pattern
 * that the instruction had the time before, and no write can conflict. It does what request_access would. */
#pragma once

#include "sim/run/machine/gpu.h"

/* Kept with an instruction that is a load of whole words from LDS; NULL for any other. */
struct lds_gather *gather_new(const struct operation *operation, struct arena *arena);

/* The wave is making the access in the ordinary way, with this footprint. */
void gather_learn(struct lds_gather *gather, struct wave *wave, const struct access_footprint *footprint,
                  unsigned passes);
/* False, with nothing done, if the shortcut does not apply. */
bool gather_issue(struct gpu *gpu, struct gpu_wave *resident, const struct lds_gather *gather,
                  struct completion *completion);
