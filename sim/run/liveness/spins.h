/* Waves that spin on a word of global memory. Once every trip has long been the same, the wave sleeps until
 * the word is written, so that thousands of waiting waves cost nothing. The trips that it skips change
 * nothing. */
#pragma once

#include "sim/run/machine/gpu.h"

/* A zeroed one is empty. */
struct spins {
    GHashTable *sleepers; /* By block of memory: a GQueue of the waves that poll a word there. */
    unsigned count;
};

void spins_clear(struct spins *spins);

/* The wave is about to issue a statement that `may_spin`. True if it sleeps instead. */
bool spins_sleep(struct gpu *gpu, struct gpu_wave *wave);
/* The wave's access to global memory has been performed. `footprint` is needed only if it `changed` memory.
 */
void spins_note_access(struct gpu *gpu, struct gpu_wave *wave, const struct access *access, bool changed,
                       const struct access_footprint *footprint);
void spins_wake_all(struct gpu *gpu);
