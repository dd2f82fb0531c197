/* A flag for a reader outside the launch, written while data that another wave stored for that reader may
 * still be in flight. With no reader here there is no conflict to meet, so the intent is read from the
 * scopes. */
#pragma once

#include "sim/run/machine/gpu.h"

/* The wave issues a write to global memory. */
void publications_write(struct gpu *gpu, struct gpu_wave *wave, const struct access_form *form,
                        bool is_uniform);
/* Adds a warning for each barrier that let such a store pass, unless a finding stands there already. */
void publications_report(struct inquiry *inquiry);
