/* Well-known tunings, each as a kernel before and after. docs/tuning.md has their cycles. */
#include "../kernels/gpu.h"

#define global_id(size) (group_id(x) * (size) + local_id(x))
#define add(pointer, value, scope) __opencl_atomic_fetch_add(pointer, value, __ATOMIC_RELAXED, scope)
enum { WORKGROUP_SCOPE = __OPENCL_MEMORY_SCOPE_WORK_GROUP, DEVICE_SCOPE = __OPENCL_MEMORY_SCOPE_DEVICE };
enum { SIDE = 512, TILE = 32 };
typedef float float4 __attribute__((ext_vector_type(4)));

/* Coalescing: a transpose through a tile in LDS stores whole lines. */
kernel WORKGROUP(32, 8) void transpose_direct(global const float *in, global float *out)
{
    for (uint i = local_id(y); i < TILE; i += 8) {
        uint x = group_id(x) * TILE + local_id(x), y = group_id(y) * TILE + i;
        float value = in[y * SIDE + x];
        out[x * SIDE + y] = value;
    }
}

kernel WORKGROUP(32, 8) void transpose_tiled(global const float *restrict in, global float *out)
{
    local float tile[TILE][TILE + 1];
    uint x = local_id(x), y = local_id(y), left = group_id(x) * TILE, top = group_id(y) * TILE;
    for (uint i = 0; i < TILE; i += 8)
        tile[y + i][x] = in[(top + y + i) * SIDE + left + x];
    sync_workgroup();
    for (uint i = 0; i < TILE; i += 8)
        out[(left + y + i) * SIDE + top + x] = tile[x][y + i];
}

/* Padding a tile puts a column's words in different banks. */
#define COLUMN_SUMS(name, padding)                                                                  \
    kernel WORKGROUP(32, 8) void name(global const float *in, global float *out)                    \
    {                                                                                               \
        volatile local float tile[TILE][TILE + padding];                                            \
        uint x = local_id(x), y = local_id(y);                                                      \
        for (uint i = 0; i < TILE; i += 8)                                                          \
            tile[y + i][x] = in[(y + i) * TILE + x];                                                \
        sync_workgroup();                                                                           \
        float sum = 0;                                                                              \
        for (uint i = 0; i < TILE; i++)                                                             \
            sum += tile[x][i];                                                                      \
        out[group_id(x) * 256 + y * TILE + x] = sum;                                                \
    }
COLUMN_SUMS(tile_plain, 0)
COLUMN_SUMS(tile_padded, 1)

/* An array for each field, in place of an array of structures. */
kernel WORKGROUP(256, 1) void field_of_structures(global const float *in, global float *out)
{
    out[global_id(256)] = 2 * in[16 * global_id(256)];
}

kernel WORKGROUP(256, 1) void field_as_array(global const float *in, global float *out)
{
    out[global_id(256)] = 2 * in[global_id(256)];
}

/* Prefetching: several loads are in flight before the first is used. */
#define STRIDED_SUM(name, ahead)                                                                    \
    kernel WORKGROUP(64, 1) void name(global const float *in, global float *out)                    \
    {                                                                                               \
        float sum = 0;                                                                              \
        _Pragma("nounroll") for (uint i = 0; i < 32; i += ahead) {                                  \
            float next[ahead];                                                                      \
            for (uint k = 0; k < ahead; k++)                                                        \
                next[k] = in[(i + k) * 4096 + global_id(64)];                                       \
            for (uint k = 0; k < ahead; k++)                                                        \
                sum += next[k];                                                                     \
        }                                                                                           \
        out[global_id(64)] = sum;                                                                   \
    }
STRIDED_SUM(sum_one_by_one, 1)
STRIDED_SUM(sum_prefetched, 8)

/* Wider loads. */
#define COPY(name, type)                                                                            \
    kernel WORKGROUP(256, 1) void name(global const type *in, global type *out)                     \
    {                                                                                               \
        _Pragma("nounroll") for (uint i = global_id(256); i < (1 << 19) / sizeof(type); i += 8192)  \
            out[i] = in[i];                                                                         \
    }
COPY(copy_bytes, uchar)
COPY(copy_vectors, float4)

/* Privatised atomics: each workgroup counts in LDS first. */
#define BIN(i) ((in[(i) * 32768 + global_id(256)] + local_id(x) * 7) % 4)

kernel WORKGROUP(256, 1) void histogram_global(global const uint *in, global atomic_uint *bins)
{
    for (uint i = 0; i < 8; i++)
        add(&bins[BIN(i)], 1, DEVICE_SCOPE);
}

kernel WORKGROUP(256, 1) void histogram_private(global const uint *in, global atomic_uint *bins)
{
    local uint own[4];
    if (local_id(x) < 4)
        own[local_id(x)] = 0;
    sync_workgroup();
    for (uint i = 0; i < 8; i++)
        add((local atomic_uint *)&own[BIN(i)], 1, WORKGROUP_SCOPE);
    sync_workgroup();
    if (local_id(x) < 4)
        add(&bins[local_id(x)], own[local_id(x)], DEVICE_SCOPE);
}

/* Fewer registers, or less LDS, let in more waves to hide the latency of a chain of loads. */
static uint follow(global const uint *in)
{
    uint at = local_id(x);
#pragma nounroll
    for (uint i = 0; i < 16; i++)
        at = in[at] + local_id(x) + 128 * i;
    return at;
}

kernel WORKGROUP(128, 1) void chain_many_registers(global const uint *in, global uint *out)
{
    __asm__ volatile("" ::: "v255");
    out[global_id(128)] = follow(in);
}

kernel WORKGROUP(128, 1) void chain_much_lds(global const uint *in, global uint *out)
{
    volatile local uint spare[10000];
    spare[local_id(x)] = follow(in);
    out[global_id(128)] = spare[local_id(x)];
}

kernel WORKGROUP(128, 1) void chain_lean(global const uint *in, global uint *out)
{
    out[global_id(128)] = follow(in);
}

/* Arithmetic: single precision, wave64 or VOPD, and enough independent chains. */
#define POLYNOMIAL(name, type, chains)                                                              \
    kernel WORKGROUP(128, 1) void name(global const type *in, global type *out)                     \
    {                                                                                               \
        type x = in[local_id(x)], y[chains], sum = 0;                                               \
        for (uint k = 0; k < chains; k++)                                                           \
            y[k] = x + k;                                                                           \
        _Pragma("unroll 32") for (uint i = 0; i < 1024 / chains; i++)                               \
            for (uint k = 0; k < chains; k++)                                                       \
                y[k] = y[k] * x + x;                                                                \
        for (uint k = 0; k < chains; k++)                                                           \
            sum += y[k];                                                                            \
        out[global_id(128)] = sum;                                                                  \
    }
POLYNOMIAL(polynomial_double, double, 8)
POLYNOMIAL(polynomial_one_chain, float, 1)
POLYNOMIAL(polynomial, float, 8)

/* A private array that is indexed at run time goes to scratch memory. */
#define WINDOW(name, start)                                                                         \
    kernel WORKGROUP(256, 1) void name(global const uint *in, global uint *out)                     \
    {                                                                                               \
        uint window[96], seed = in[local_id(x)], sum = 0;                                           \
        _Pragma("unroll") for (uint i = 0; i < 96; i++)                                             \
            window[i] = seed ^ i;                                                                   \
        _Pragma("unroll") for (uint i = 0; i < 64; i++)                                             \
            sum += window[start + i];                                                               \
        out[global_id(256)] = sum;                                                                  \
    }
WINDOW(array_in_scratch, seed % 32)
WINDOW(array_in_registers, 0)
