/* Each workgroup of two waves hands an array on to the next.
 * --grid 4 --arg buffer:16 --arg buffer:1K */
#include "atomics.h"

KERNEL(64) hand_off(global uint *ready, global uint *rows)
{
    uint value = ITEM;
    if (GROUP > 0) {
        if (ITEM == 0)
            while (!load(&ready[GROUP - 1], NEEDED(1, ACQUIRE))) {
            }
        sync_workgroup();
        value = rows[(GROUP - 1) * 64 + (63 - ITEM)];
        assert(value == (GROUP % 2 ? 63 - ITEM : ITEM) + 100 * GROUP);
    }
    rows[GROUP * 64 + ITEM] = value + 100;
    /* The barrier alone would let the other wave's stores trail behind the flag. */
    if (WEAKEN == 2)
        __builtin_amdgcn_s_barrier();
    else
        sync_workgroup();
    if (ITEM == 0)
        store(&ready[GROUP], 1, RELEASE);
}
