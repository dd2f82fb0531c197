/* Dekker's lock for two workgroups. Each must see the other's flag after raising its own.
 * --grid 2 --arg buffer:12 --arg buffer:4 */
#include "atomics.h"

KERNEL(1) dekker(global uint *lock, global uint *count)
{
    global uint *mine = &lock[GROUP], *theirs = &lock[1 - GROUP], *turn = &lock[2];
    store(mine, 1, RELAXED);
    needed_fence(1, SEQ_CST);
    while (load(theirs, RELAXED))
        if (load(turn, RELAXED) != GROUP) {
            store(mine, 0, RELAXED);
            while (load(turn, RELAXED) != GROUP) {
            }
            store(mine, 1, RELAXED);
            fence(SEQ_CST);
        }
    needed_fence(2, ACQUIRE);
    ++*count;
    needed_fence(3, RELEASE);
    store(turn, 1 - GROUP, RELAXED);
    store(mine, 0, RELAXED);
}
