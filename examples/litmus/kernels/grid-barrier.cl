/* A barrier across the grid, used twice. After it, each work-item reads what the next workgroup wrote.
 * --grid 4 --arg buffer:4 --arg buffer:2K --arg u32:4 */
#include "atomics.h"

static void sync_grid(global uint *arrived, uint wanted)
{
    if (WEAKEN == 1)
        __builtin_amdgcn_s_barrier();
    else
        sync_workgroup();
    if (ITEM == 0) {
        add(arrived, 1, RELEASE);
        while (load(arrived, NEEDED(2, ACQUIRE)) < wanted) {
        }
    }
    sync_workgroup();
}

KERNEL(64) rotate(global uint *arrived, global uint *rows, uint groups)
{
    uint value = GROUP;
    for (uint round = 0; round < 2; round++) {
        global uint *row = rows + round * groups * 64;
        row[GROUP * 64 + ITEM] = value;
        sync_grid(arrived, (round + 1) * groups);
        value = row[(GROUP + 1) % groups * 64 + ITEM];
    }
    assert(value == (GROUP + 2) % groups);
}
