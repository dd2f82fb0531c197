/* c = a * b for n x n matrices, through 16 x 16 tiles in LDS. Launch it with a grid of n / 16 by n / 16. */
#include "gpu.h"

#define TILE 16

kernel WORKGROUP(TILE, TILE) void matmul(global const float *a, global const float *b, global float *c, uint n)
{
    local float tile_a[TILE][TILE], tile_b[TILE][TILE];
    uint x = local_id(x), y = local_id(y);
    uint column = group_id(x) * TILE + x, row = group_id(y) * TILE + y;
    float sum = 0;
    for (uint start = 0; start < n; start += TILE) {
        tile_a[y][x] = a[row * n + start + x];
        tile_b[y][x] = b[(start + y) * n + column];
        sync_workgroup();
        for (uint k = 0; k < TILE; k++)
            sum += tile_a[y][k] * tile_b[k][x];
        sync_workgroup();
    }
    c[row * n + column] = sum;
}
