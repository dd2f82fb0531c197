/* A pointer chase over a zeroed buffer: its cycles for each step show the cache levels as the buffer grows. */
#include "gpu.h"

kernel WORKGROUP(1, 1) void chase(global uchar *buffer, uint size, uint laps)
{
    /* The lane's number, though 0, keeps the compiler from using the scalar cache. */
    uint offset = __builtin_amdgcn_mbcnt_lo(~0u, 0);
#pragma nounroll
    for (uint step = 0; step < size / 256 * laps; step++)
        offset = (offset + 256 + *(global uint *)(buffer + offset)) & (size - 1);
    *(global uint *)buffer = offset;
}
