/* OpenCL's work-item and synchronisation functions, and HIP's, for where ROCm's device libraries are not installed.
 * libclc has the rest, but lacks some of these, and reads others from where Mesa puts them and HSA does not. */

/* LLVM turns printf into calls of this only after libraries are linked, so it takes no library's. */
#ifdef PRINTS
__attribute__((used)) global char *__printf_alloc(uint size)
{
    global uint *head = ((global uint *constant *)__builtin_amdgcn_implicitarg_ptr())[9]; /* Used, and size. */
    uint used = __scoped_atomic_fetch_add(head, size, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
    return used + size + 8 <= head[1] ? (global char *)(head + 2) + used : 0;
}
#endif

#ifdef WORK_ITEMS
#define BUILT_IN __attribute__((overloadable, always_inline))
#define ON_AXIS(axis, name, beyond) \
    ((axis) == 0 ? name##x() : (axis) == 1 ? name##y() : (axis) == 2 ? name##z() : (beyond))

BUILT_IN size_t get_local_id(uint axis) { return ON_AXIS(axis, __builtin_amdgcn_workitem_id_, 0); }
BUILT_IN size_t get_group_id(uint axis) { return ON_AXIS(axis, __builtin_amdgcn_workgroup_id_, 0); }
BUILT_IN size_t get_local_size(uint axis) { return ON_AXIS(axis, __builtin_amdgcn_workgroup_size_, 1); }
BUILT_IN size_t get_global_size(uint axis) { return ON_AXIS(axis, __builtin_amdgcn_grid_size_, 1); }
BUILT_IN size_t get_enqueued_local_size(uint axis) { return get_local_size(axis); }
BUILT_IN size_t get_num_groups(uint axis) { return (uint)get_global_size(axis) / (uint)get_local_size(axis); }
BUILT_IN size_t get_global_offset(uint axis) { return 0; }
BUILT_IN uint get_work_dim(void) { return ((constant ushort *)__builtin_amdgcn_dispatch_ptr())[1] & 3; }

BUILT_IN size_t get_global_id(uint axis)
{
    return (uint)get_group_id(axis) * (uint)get_local_size(axis) + (uint)get_local_id(axis);
}

BUILT_IN size_t get_local_linear_id(void)
{
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

BUILT_IN size_t get_global_linear_id(void)
{
    return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
}

static uint workgroup_size(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

BUILT_IN uint get_max_sub_group_size(void) { return __builtin_amdgcn_wavefrontsize(); }
BUILT_IN uint get_sub_group_id(void) { return get_local_linear_id() / get_max_sub_group_size(); }
BUILT_IN uint get_sub_group_local_id(void) { return get_local_linear_id() % get_max_sub_group_size(); }
BUILT_IN uint get_num_sub_groups(void) { return (workgroup_size() - 1) / get_max_sub_group_size() + 1; }

BUILT_IN uint get_sub_group_size(void)
{
    uint rest = workgroup_size() - get_sub_group_id() * get_max_sub_group_size();
    return rest < get_max_sub_group_size() ? rest : get_max_sub_group_size();
}

/* HIP's headers make threadIdx, __any and their like of these. */
size_t __ockl_get_local_id(uint axis) { return get_local_id(axis); }
size_t __ockl_get_group_id(uint axis) { return get_group_id(axis); }
size_t __ockl_get_global_id(uint axis) { return get_global_id(axis); }
size_t __ockl_get_local_size(uint axis) { return get_local_size(axis); }
size_t __ockl_get_num_groups(uint axis) { return get_num_groups(axis); }
uint __ockl_lane_u32(void) { return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)); }
bool __ockl_wfany_i32(int claim) { return __builtin_amdgcn_ballot_w64(claim) != 0; }
bool __ockl_wfall_i32(int claim) { return __builtin_amdgcn_ballot_w64(!claim) == 0; }
uint __ockl_clz_u32(uint bits) { return __builtin_clzg(bits, 32); }
ulong __ockl_clz_u64(ulong bits) { return __builtin_clzg(bits, 64); }

/* The builtin takes only constants. */
#define FENCE_SPACES(order, scope)                      \
    if (flags == CLK_LOCAL_MEM_FENCE)                   \
        __builtin_amdgcn_fence(order, scope, "local");  \
    else if (flags & CLK_LOCAL_MEM_FENCE)               \
        __builtin_amdgcn_fence(order, scope);           \
    else if (flags)                                     \
        __builtin_amdgcn_fence(order, scope, "global");

#define FENCE(order)                                    \
    if (scope == memory_scope_work_group) {             \
        FENCE_SPACES(order, "workgroup")                \
    } else if (scope == memory_scope_device) {          \
        FENCE_SPACES(order, "agent")                    \
    } else if (scope == memory_scope_all_svm_devices) { \
        FENCE_SPACES(order, "")                         \
    } else {                                            \
        FENCE_SPACES(order, "wavefront")                \
    }

BUILT_IN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope)
{
    if (order == memory_order_acquire) {
        FENCE(__ATOMIC_ACQUIRE)
    } else if (order == memory_order_release) {
        FENCE(__ATOMIC_RELEASE)
    } else if (order == memory_order_acq_rel) {
        FENCE(__ATOMIC_ACQ_REL)
    } else if (order == memory_order_seq_cst) {
        FENCE(__ATOMIC_SEQ_CST)
    }
}

#define WORKGROUP_FENCE(order) atomic_work_item_fence(flags, memory_order_##order, memory_scope_work_group)

BUILT_IN void mem_fence(cl_mem_fence_flags flags) { WORKGROUP_FENCE(acq_rel); }
BUILT_IN void read_mem_fence(cl_mem_fence_flags flags) { WORKGROUP_FENCE(acquire); }
BUILT_IN void write_mem_fence(cl_mem_fence_flags flags) { WORKGROUP_FENCE(release); }

BUILT_IN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    atomic_work_item_fence(flags, memory_order_release, scope);
    __builtin_amdgcn_s_barrier();
    atomic_work_item_fence(flags, memory_order_acquire, scope);
}

BUILT_IN void work_group_barrier(cl_mem_fence_flags flags) { work_group_barrier(flags, memory_scope_work_group); }
BUILT_IN void barrier(cl_mem_fence_flags flags) { work_group_barrier(flags); }

BUILT_IN void sub_group_barrier(cl_mem_fence_flags flags)
{
    atomic_work_item_fence(flags, memory_order_release, memory_scope_sub_group);
    __builtin_amdgcn_wave_barrier();
    atomic_work_item_fence(flags, memory_order_acquire, memory_scope_sub_group);
}
#endif
