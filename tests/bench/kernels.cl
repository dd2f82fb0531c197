/* The kernels on which `wavesim run` is timed beside Oclgrind and pocl. All have 256 work-items in a group. */

#define TILE 16
#define GROUP(x, y) __attribute__((reqd_work_group_size(x, y, 1)))

#ifdef __AMDGCN__
/* So that no device library is needed. */
#define get_local_id(axis) (axis ? __builtin_amdgcn_workitem_id_y() : __builtin_amdgcn_workitem_id_x())
#define get_group_id(axis) (axis ? __builtin_amdgcn_workgroup_id_y() : __builtin_amdgcn_workgroup_id_x())
#define get_local_size(axis) (axis ? __builtin_amdgcn_workgroup_size_y() : __builtin_amdgcn_workgroup_size_x())
#define get_global_id(axis) (get_group_id(axis) * get_local_size(axis) + get_local_id(axis))
#define fence(order) __builtin_amdgcn_fence(order, "workgroup", "local")
#define barrier(flags) (fence(__ATOMIC_RELEASE), __builtin_amdgcn_s_barrier(), fence(__ATOMIC_ACQUIRE))
#define atomic_add(word, value) __scoped_atomic_fetch_add(word, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)
#define atomic_inc(word) atomic_add(word, 1)
#endif

kernel GROUP(TILE, TILE) void matmul(global const float *a, global const float *b, global float *c, uint n)
{
    local float tile_a[TILE][TILE], tile_b[TILE][TILE];
    uint x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (uint start = 0; start < n; start += TILE) {
        tile_a[y][x] = a[row * n + start + x];
        tile_b[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < TILE; k++)
            sum += tile_a[y][k] * tile_b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

kernel GROUP(TILE, TILE) void stencil(global const float *in, global float *out, uint n)
{
    uint x = get_global_id(0), y = get_global_id(1), at = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        out[at] = 0.25f * (in[at] + in[at - 1] + in[at + 1] + in[at - n] + in[at + n]);
}

kernel GROUP(256, 1) void reduction(global const uint *in, global uint *sums)
{
    local uint partial[256];
    uint t = get_local_id(0);
    partial[t] = in[get_global_id(0)];
    for (uint half_size = 128; half_size > 0; half_size /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t < half_size)
            partial[t] += partial[t + half_size];
    }
    if (t == 0)
        sums[get_group_id(0)] = partial[0];
}

kernel GROUP(256, 1) void scan(global const uint *in, global uint *out)
{
    local uint sums[256];
    uint t = get_local_id(0);
    sums[t] = in[get_global_id(0)];
    for (uint distance = 1; distance < 256; distance *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint before = t >= distance ? sums[t - distance] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[t] += before;
    }
    out[get_global_id(0)] = sums[t];
}

kernel GROUP(256, 1) void histogram(global const uchar *in, global uint *bins, uint per_item)
{
    local uint counts[256];
    uint t = get_local_id(0);
    counts[t] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < per_item; i++)
        atomic_inc(&counts[in[(get_group_id(0) * per_item + i) * 256 + t]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[t], counts[t]);
}
