/* c = a * transpose(b) on gfx1250, with double-buffered tensor loads. Its grid is n / 32 by n / 32. */
#include "gpu.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

enum { TILE = 32 };

/* Starts to copy a square of an n by n matrix to LDS. The fields are in section 10.11.4 of AMD's CDNA5 guide. */
static void load_tile(local half *to, global const half *from, uint n)
{
    uint4 addresses = {1, (uint)(size_t)to, (uint)(size_t)from, (uint)((size_t)from >> 32) | 2U << 30};
    uint8 shape = {1 << 16 /* Two bytes each. */, TILE << 16, TILE << 16, TILE << 16, TILE, n, 0, 0};
    __asm__ volatile("tensor_load_to_lds %0, %1" : : "s"(addresses), "s"(shape) : "memory");
}

kernel WORKGROUP(128, 1) void gemm(global const half *a, global const half *b, global float *c, uint n)
{
    local half16 tiles_of_a[2][TILE][2], tiles_of_b[2][TILE][2];
    uint wave = __builtin_amdgcn_readfirstlane(local_id(x) / 32);
    uint line = local_id(x) % 16, part = local_id(x) / 16 % 2;
    uint top = wave / 2 * 16, left = wave % 2 * 16;
    a += group_id(y) * TILE * n;
    b += group_id(x) * TILE * n;

    /* The first wave loads for all four. */
    if (wave == 0) {
        load_tile((local half *)tiles_of_a[0], a, n);
        load_tile((local half *)tiles_of_b[0], b, n);
    }
    float8 sum = 0;
    for (uint k = 0, now = 0; k < n; k += TILE, now ^= 1) {
        /* The barrier says both that these tiles are there, and that nobody still reads the other two. */
#ifdef LATE_WAIT
        sync_workgroup();
        __builtin_amdgcn_s_wait_tensorcnt(0);
#else
        __builtin_amdgcn_s_wait_tensorcnt(0);
        sync_workgroup();
#endif
        if (wave == 0 && k + TILE < n) {
            load_tile((local half *)tiles_of_a[now ^ 1], a + k + TILE, n);
            load_tile((local half *)tiles_of_b[now ^ 1], b + k + TILE, n);
        }
        sum = __builtin_amdgcn_wmma_f32_16x16x32_f16(false, tiles_of_a[now][top + line][part], false,
                                                     tiles_of_b[now][left + line][part], 0, sum, false, false);
    }
    c += (group_id(y) * TILE + top + part * 8) * n + group_id(x) * TILE + left + line;
    for (uint row = 0; row < 8; row++)
        c[row * n] = sum[row];
}
