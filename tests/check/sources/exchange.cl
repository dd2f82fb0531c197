/* Neighbours swap a value through LDS. */
kernel void exchange(global unsigned *out)
{
    local unsigned slots[256];
    unsigned id = __builtin_amdgcn_workitem_id_x();
    slots[id] = id;
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
    out[id] = slots[id ^ 64];
}
