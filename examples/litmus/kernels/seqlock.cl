/* A seqlock with one writer. No reader may return halves of different pairs.
 * --grid 4 --arg buffer:4 --arg buffer:8 */
#include "atomics.h"

KERNEL(1) seqlock(global uint *sequence, global uint *pair)
{
    if (GROUP == 0) {
        store(sequence, 1, RELAXED);
        needed_fence(1, RELEASE);
        store(&pair[0], 7, RELAXED);
        store(&pair[1], 7, RELAXED);
        store(sequence, 2, NEEDED(2, RELEASE));
        return;
    }
    uint before, first, second;
    do {
        before = load(sequence, NEEDED(3, ACQUIRE));
        first = load(&pair[0], RELAXED);
        second = load(&pair[1], RELAXED);
        needed_fence(4, ACQUIRE);
    } while (load(sequence, RELAXED) != before || before % 2);
    assert(first == second);
}
