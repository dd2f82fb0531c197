/* Multiplies values into a table with a compare-and-swap loop, as there is no atomic multiply. */
#include "gpu.h"

kernel WORKGROUP(32, 1) void multiply_into(global uint *table, global const uint *slots, global const uint *factors)
{
    uint i = group_id(x) * 32 + local_id(x);
    global uint *slot = &table[slots[i]];
    uint factor = factors[i];
    uint seen = __scoped_atomic_load_n(slot, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
    while (!__scoped_atomic_compare_exchange_n(slot, &seen, seen * factor, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                               __MEMORY_SCOPE_DEVICE))
        ;
}
