/* c = a * b on the matrix unit, from half to float. Launch it with a grid of n / 16 by n / 16. */
#include "gpu.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel WORKGROUP(32, 1) void wmma(global const half *a, global const half *b, global float *c, uint n)
{
    /* A lane holds eight elements of one row of a, and of one column of b and of c. */
    uint line = local_id(x) % 16, first = local_id(x) / 16 * 8;
    uint top = group_id(y) * 16, column = group_id(x) * 16 + line;
    float8 sum = 0;
    for (uint start = 0; start < n; start += 16) {
        half8 from_a, from_b;
        for (uint k = 0; k < 8; k++) {
            from_a[k] = a[(top + line) * n + start + first + k];
            from_b[k] = b[(start + first + k) * n + column];
        }
        sum = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(from_a, from_b, sum);
    }
    for (uint k = 0; k < 8; k++)
        c[(top + first + k) * n + column] = sum[k];
}
