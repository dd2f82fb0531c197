/* Each workgroup acquires a flag from the one before, adds to its row of data, and releases the next flag. */
#include "gpu.h"

kernel WORKGROUP(64, 1) void chain(global uint *data, global uint *flags)
{
    uint t = local_id(x), link = group_id(x);
    if (t == 0 && link > 0) {
        while (!__scoped_atomic_load_n(&flags[link - 1], __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE))
            __builtin_amdgcn_s_sleep(8);
        acquire("agent");
    }
    sync_workgroup();
    data[t] += link + t;
    sync_workgroup();
    if (t == 0)
        __scoped_atomic_store_n(&flags[link], 1, __ATOMIC_RELEASE, __MEMORY_SCOPE_DEVICE);
}
