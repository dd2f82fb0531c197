/* How long LDS takes. Each bank serves one word a cycle, and lanes that read one word share it. */
#pragma once

#include "sim/run/machine/gpu.h"

/* How many cycles the banks take to serve the access. `shape` may be NULL. */
unsigned lds_passes(const struct machine *machine, const struct access *access, enum access_kind kind,
                    const struct access_footprint *footprint, struct lane_shape *shape);
/* Books the CU's half of LDS for an access of so many words a lane, and notes when it is done. */
void lds_book(struct gpu *gpu, struct gpu_wave *wave, enum access_kind kind, unsigned words, unsigned passes,
              struct completion *completion);
