/* Short names for clang's builtins, so that these kernels need no device library. Atomics have device scope.
 */
#define RELAXED __ATOMIC_RELAXED
#define ACQUIRE __ATOMIC_ACQUIRE
#define RELEASE __ATOMIC_RELEASE
#define SEQ_CST __ATOMIC_SEQ_CST

#define load(p, order) __scoped_atomic_load_n(p, order, __MEMORY_SCOPE_DEVICE)
#define store(p, value, order) __scoped_atomic_store_n(p, value, order, __MEMORY_SCOPE_DEVICE)
#define add(p, value, order) __scoped_atomic_fetch_add(p, value, order, __MEMORY_SCOPE_DEVICE)
#define swap_if(p, expected, value) \
    __scoped_atomic_compare_exchange_n(p, expected, value, 0, SEQ_CST, RELAXED, __MEMORY_SCOPE_DEVICE)
#define fence(order) __builtin_amdgcn_fence(order, "agent")
#define sync_workgroup()                                                         \
    (__builtin_amdgcn_fence(RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), \
     __builtin_amdgcn_fence(ACQUIRE, "workgroup"))
#define assert(claim) ((claim) ? (void)0 : __builtin_trap())

#define ITEM __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define KERNEL(size) kernel __attribute__((reqd_work_group_size(size, 1, 1))) void

/* -DWEAKEN=N makes the Nth such ordering relaxed, or leaves out the Nth such fence. */
#ifndef WEAKEN
#define WEAKEN 0
#endif
#define NEEDED(n, order) (WEAKEN == (n) ? RELAXED : (order))
#define needed_fence(n, order) (WEAKEN == (n) ? (void)0 : fence(order))
