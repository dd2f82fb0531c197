/* The few built-ins that these examples use, spelt out so that they compile with no device library. */
#define local_id(axis) __builtin_amdgcn_workitem_id_##axis()
#define group_id(axis) __builtin_amdgcn_workgroup_id_##axis()
#define WORKGROUP(x, y) __attribute__((reqd_work_group_size(x, y, 1)))

#define release(scope) __builtin_amdgcn_fence(__ATOMIC_RELEASE, scope)
#define acquire(scope) __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, scope)
#define sync_workgroup() (release("workgroup"), __builtin_amdgcn_s_barrier(), acquire("workgroup"))
