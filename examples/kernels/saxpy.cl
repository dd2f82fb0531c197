/* y = a * x + y: two loads, and the wait that their use needs. */
#include "gpu.h"

kernel WORKGROUP(64, 1) void saxpy(float a, global const float *x, global float *y)
{
    uint i = group_id(x) * 64 + local_id(x);
    y[i] = a * x[i] + y[i];
}
