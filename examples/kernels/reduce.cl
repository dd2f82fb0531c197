/* Each workgroup sums 256 numbers in LDS, with a barrier after every step. */
#include "gpu.h"

kernel WORKGROUP(256, 1) void reduce(global const uint *in, global uint *sums)
{
    local uint partial[256];
    uint t = local_id(x);
    partial[t] = in[group_id(x) * 256 + t];
    for (uint half_size = 128; half_size > 0; half_size /= 2) {
        sync_workgroup();
        if (t < half_size)
            partial[t] += partial[t + half_size];
    }
    if (t == 0)
        sums[group_id(x)] = partial[0];
}
