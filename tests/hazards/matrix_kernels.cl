/* Matrix kernels of the shapes that libraries have, for gfx90a, gfx942, gfx950, gfx1201 and gfx1250. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define lane __builtin_amdgcn_workitem_id_x()
#define group __builtin_amdgcn_workgroup_id_x()
#define sync() \
    (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), \
     __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
#define VECTOR(type, count) type __attribute__((ext_vector_type(count)))
#define UNROLLED _Pragma("unroll")
#define KERNEL kernel __attribute__((reqd_work_group_size(256, 1, 1))) void

#if defined(__gfx1250__)
enum { IN = 16, OUT = 8, PACKED = 8 };
#define multiply(a, b, c) __builtin_amdgcn_wmma_f32_16x16x32_f16(0, a, 0, b, 0, c, 0, 0)
#define multiply_bytes(a, b, c) __builtin_amdgcn_wmma_i32_16x16x64_iu8(1, a, 1, b, c, 0, 0)
#define multiply_halves(a, b, c) __builtin_amdgcn_wmma_f16_16x16x32_f16(0, a, 0, b, 0, c, 0, 0)
#define multiply_fp8(a, b, c) __builtin_amdgcn_wmma_f32_16x16x64_fp8_fp8(a, b, 0, c, 0, 0)
#define multiply_sparse(a, b, c, index) __builtin_amdgcn_swmmac_f32_16x16x64_f16(0, a, 0, b, c, index, 0, 0)
#elif defined(__gfx1201__)
enum { IN = 8, OUT = 8, PACKED = 2 };
#define multiply(a, b, c) __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(a, b, c)
#define multiply_bytes(a, b, c) __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12(1, a, 1, b, c, 0)
#define multiply_halves(a, b, c) __builtin_amdgcn_wmma_f16_16x16x16_f16_w32_gfx12(a, b, c)
#define multiply_fp8(a, b, c) __builtin_amdgcn_wmma_f32_16x16x16_fp8_fp8_w32_gfx12(a, b, c)
#define multiply_sparse(a, b, c, index) __builtin_amdgcn_swmmac_f32_16x16x32_f16_w32(a, b, c, index)
#elif defined(__gfx950__)
#define multiply_sparse(a, b, c, index) __builtin_amdgcn_smfmac_f32_16x16x64_f16(a, b, c, index, 0, 0)
enum { IN = 8, OUT = 4, PACKED = 4 };
#define multiply(a, b, c) __builtin_amdgcn_mfma_f32_16x16x32_f16(a, b, c, 0, 0, 0)
#define multiply_wide(a, b, c) __builtin_amdgcn_mfma_f32_32x32x16_f16(a, b, c, 0, 0, 0)
#define multiply_bytes(a, b, c) __builtin_amdgcn_mfma_i32_16x16x64_i8(a, b, c, 0, 0, 0)
#else
enum { IN = 4, OUT = 4, PACKED = 2 };
#define multiply(a, b, c) __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0)
#define multiply_wide(a, b, c) __builtin_amdgcn_mfma_f32_32x32x8f16(a, b, c, 0, 0, 0)
#ifdef __gfx942__
#define multiply_sparse(a, b, c, index) __builtin_amdgcn_smfmac_f32_16x16x32_f16(a, b, c, index, 0, 0)
#define multiply_bytes(a, b, c) __builtin_amdgcn_mfma_i32_16x16x32_i8(as_long(a), as_long(b), c, 0, 0, 0)
#else
#define multiply_bytes(a, b, c) __builtin_amdgcn_mfma_i32_16x16x16i8((a).x, (b).y, c, 0, 0, 0)
#endif
#endif

typedef VECTOR(half, IN) factor;
typedef VECTOR(half, 2 * IN) dense;
typedef VECTOR(half, OUT) narrow;
typedef VECTOR(float, OUT) tile;
typedef VECTOR(int, PACKED) bytes;
typedef VECTOR(int, OUT) counts;

static factor as_factor(tile values)
{
    factor result;
    UNROLLED for (int i = 0; i < IN; i++) result[i] = (half)values[i % OUT];
    return result;
}

static float gelu(float x)
{
    return x * __builtin_amdgcn_rcpf(1 + __builtin_amdgcn_exp2f(-2.3f * x));
}

#define GEMM(name, ROWS, COLUMNS, result, epilogue) \
    KERNEL name(global const factor *a, global const factor *b, global result *c, int steps, float alpha) \
    { \
        local factor shared_a[ROWS][256], shared_b[COLUMNS][256]; \
        tile sums[ROWS][COLUMNS] = {0}; \
        for (int k = 0; k < steps; k++) { \
            UNROLLED for (int i = 0; i < ROWS; i++) shared_a[i][lane] = a[(k * ROWS + i) * 256 + lane]; \
            UNROLLED for (int j = 0; j < COLUMNS; j++) shared_b[j][lane] = b[(k * COLUMNS + j) * 256 + lane]; \
            sync(); \
            UNROLLED for (int i = 0; i < ROWS; i++) UNROLLED for (int j = 0; j < COLUMNS; j++) \
                sums[i][j] = multiply(shared_a[i][lane ^ 1], shared_b[j][lane ^ 2], sums[i][j]); \
            sync(); \
        } \
        UNROLLED for (int i = 0; i < ROWS * COLUMNS; i++) { \
            tile x = sums[i / COLUMNS][i % COLUMNS]; \
            global result *out = &c[(group * ROWS * COLUMNS + i) * 256 + lane]; \
            epilogue; \
        } \
    }

GEMM(plain, 1, 1, tile, *out = x)
GEMM(blocked, 2, 2, tile, *out = x)
GEMM(scaled, 2, 1, tile, *out = alpha * x + *out)
GEMM(rounded, 2, 2, narrow, *out = __builtin_convertvector(x, narrow))
GEMM(rectified, 1, 2, tile, *out = __builtin_elementwise_max(alpha * x, (tile)0))
GEMM(leaky, 1, 1, tile, *out = x > 0 ? x : alpha * x)
GEMM(smoothed, 1, 1, tile, UNROLLED for (int e = 0; e < OUT; e++) x[e] = gelu(x[e]); *out = x)
GEMM(large, 4, 4, tile, *out = x)

KERNEL one_tile(global const factor *a, global const factor *b, global tile *c)
{
    c[lane] = multiply(a[lane], b[lane], c[lane]);
}

KERNEL two_layers(global const factor *x, global const factor *weights, global tile *out)
{
    tile hidden = multiply(weights[lane], x[lane], (tile)0);
    out[lane] = multiply(weights[lane + 256], as_factor(__builtin_elementwise_max(hidden, (tile)0)), (tile)0);
}

KERNEL attention(global const factor *q, global const factor *k, global const factor *v, global tile *out, int steps)
{
    factor query = q[group * 256 + lane];
    tile sums = 0;
    float peak = -1e30f, total = 0;
    for (int step = 0; step < steps; step++) {
        tile scores = multiply(k[step * 256 + lane], query, (tile)0);
        float higher = peak;
        UNROLLED for (int i = 0; i < OUT; i++) higher = __builtin_fmaxf(higher, scores[i]);
        higher = __builtin_fmaxf(higher, as_float(__builtin_amdgcn_mov_dpp(as_int(higher), 0xb1, 15, 15, 1)));
        float fade = __builtin_amdgcn_exp2f(peak - higher);
        total *= fade;
        UNROLLED for (int i = 0; i < OUT; i++) total += scores[i] = __builtin_amdgcn_exp2f(scores[i] - higher);
        sums = multiply(v[step * 256 + lane], as_factor(scores), sums * fade);
        peak = higher;
    }
    out[group * 256 + lane] = sums * __builtin_amdgcn_rcpf(total);
}

KERNEL quantised(global const bytes *a, global const bytes *b, global tile *c, float scale)
{
    counts sums = 0;
    UNROLLED for (int k = 0; k < 4; k++) sums = multiply_bytes(a[k * 256 + lane], b[k * 256 + lane], sums);
    c[lane] = __builtin_convertvector(sums, tile) * scale;
}

#ifdef multiply_fp8
KERNEL small_floats(global const bytes *a, global const bytes *b, global narrow *c, float scale)
{
    c[lane] = __builtin_convertvector(multiply_fp8(a[lane], b[lane], (tile)0) * scale, narrow);
}
#endif

#ifdef multiply_sparse
KERNEL sparse(global const factor *a, global const dense *b, global const short *index, global tile *c)
{
    c[lane] = __builtin_elementwise_max(multiply_sparse(a[lane], b[lane], c[lane], index[lane]), (tile)0);
}
#endif

#ifdef multiply_halves
KERNEL powers(global const factor *a, global narrow *c)
{
    union {
        factor whole;
        narrow result;
    } power = {a[lane]};
    UNROLLED for (int i = 0; i < 4; i++) power.result = multiply_halves(power.whole, a[lane], (narrow)0);
    c[lane] = power.result;
}
#endif

#ifdef multiply_wide
KERNEL wide(global const factor *a, global const factor *b, global float16 *c, int steps)
{
    float16 sums = 0;
    for (int k = 0; k < steps; k++)
        sums = multiply_wide(a[k * 256 + lane], b[k * 256 + lane], sums);
    c[lane] = sums;
}

KERNEL singles(global const float *a, global const float *b, global float4 *c)
{
    float4 sums = __builtin_amdgcn_mfma_f32_16x16x4f32(a[lane], b[lane], c[lane], 0, 0, 0);
    c[lane] = __builtin_amdgcn_mfma_f32_4x4x1f32(sums.x, sums.y, sums, 0, 0, 0);
}

KERNEL doubles(global const double *a, global const double *b, global double4 *c, int steps, double alpha)
{
    double4 sums = 0;
    for (int k = 0; k < steps; k++)
        sums = __builtin_amdgcn_mfma_f64_16x16x4f64(a[k * 256 + lane], b[k * 256 + lane], sums, 0, 0, 0);
    c[lane] = alpha * sums + c[lane];
}
#endif
