/* Names a lane as its kernel's author would. */
#pragma once

#include "sim/run/launch/launch.h"

/* "37", or "5,2" in a workgroup of two dimensions. The caller frees it. */
static inline char *launch_work_item(const struct prepared_launch *prepared, unsigned wave_index,
                                     unsigned lane)
{
    const uint32_t *block = prepared->launch.block;
    unsigned item = wave_index * kernel_lanes(prepared->launch.kernel) + lane;
    if (block[2] > 1)
        return g_strdup_printf("%u,%u,%u", item % block[0], item / block[0] % block[1],
                               item / block[0] / block[1]);
    return block[1] > 1 ? g_strdup_printf("%u,%u", item % block[0], item / block[0])
                        : g_strdup_printf("%u", item);
}

/* "first met in work-item 5,2 of workgroup 0", by the lowest of the lanes, or in the wave if there are none.
 * The caller frees it. */
static inline char *launch_first_met(const struct prepared_launch *prepared, uint32_t workgroup,
                                     unsigned wave_index, uint64_t lanes)
{
    if (!lanes)
        return g_strdup_printf("first met in wave %u of workgroup %u", wave_index, workgroup);
    g_autofree char *item = launch_work_item(prepared, wave_index, __builtin_ctzll(lanes));
    return g_strdup_printf("first met in work-item %s of workgroup %u", item, workgroup);
}
