/* A pointer chase over a zeroed buffer: its cycles for each step show the cache levels as the buffer grows. */
#include "gpu.h"

kernel WORKGROUP(32, 1) void chase(global uchar *buffer, uint size, uint laps)
{
    uint offset = 4 * local_id(x);
#pragma nounroll
    for (uint step = 0; step < size / 256 * laps; step++)
        offset = (offset + 256 + *(global uint *)(buffer + offset)) & (size - 1);
    *(global uint *)(buffer + offset) = 1;
}
