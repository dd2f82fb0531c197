/* Counts bytes with LDS atomics, then adds each workgroup's counts with device-scope atomics. */
#include "gpu.h"

kernel WORKGROUP(256, 1) void histogram(global const uchar *in, global uint *bins, uint per_item)
{
    local uint counts[256];
    uint t = local_id(x);
    counts[t] = 0;
    sync_workgroup();
    for (uint i = 0; i < per_item; i++) {
        uchar value = in[(group_id(x) * per_item + i) * 256 + t];
        __scoped_atomic_fetch_add(&counts[value], 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
    }
    sync_workgroup();
    __scoped_atomic_fetch_add(&bins[t], counts[t], __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
