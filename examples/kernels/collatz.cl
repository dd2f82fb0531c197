/* A divergent loop: each work-item counts the Collatz steps from its number down to 1. */
#include "gpu.h"

kernel WORKGROUP(64, 1) void collatz(global uint *steps)
{
    uint i = group_id(x) * 64 + local_id(x), count = 0;
    for (ulong value = i + 1; value != 1; count++)
        value = value % 2 ? 3 * value + 1 : value / 2;
    steps[i] = count;
}
