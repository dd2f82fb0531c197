/* A ticket lock around a plain counter. --show 2 lists the orders in which workgroups can get it.
 * --grid 4 --arg buffer:8 --arg buffer:4 --arg buffer:32 */
#include "atomics.h"

KERNEL(1) ticket_lock(global uint *lock, global uint *count, global uint *turns)
{
    global uint *next = &lock[0], *serving = &lock[1];
    uint ticket = add(next, 1, RELAXED);
    while (load(serving, NEEDED(1, ACQUIRE)) != ticket) {
    }
    uint turn = (*count)++;
    store(serving, ticket + 1, NEEDED(2, RELEASE));
    assert(turn == ticket);
    turns[GROUP] = turn;
}
