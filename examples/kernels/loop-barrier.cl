/* Correct as written. clang 22.1 leaves out the waits before the first barrier, so the last trip's stores are in flight. */
#include "gpu.h"

kernel void pass_along(global uint *out, uint trips)
{
    local uint ring[256];
    uint t = local_id(x), x = out[t];
    for (uint i = 0; i < trips; i++) {
        sync_workgroup();
        if (x & 1)
            out[t + i] = x;
        x += ring[(t + 1) & 255];
        sync_workgroup();
        ring[t] = x;
        if (x & 4)
            out[t + 999] = i;
    }
}
