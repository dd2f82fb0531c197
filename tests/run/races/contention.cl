/* Every workgroup adds 1 to total[0], after fighting the others for it. */
#include "gpu.h"
#define FIRST_ITEM_OF(name) K(32) name(global uint *total, global uint *lock) { if (T == 0)

FIRST_ITEM_OF(ticket_lock) {
    uint ticket = ADD(lock, 1, RLX, DEV);
    while (LD(lock + 1, ACQ, DEV) != ticket);
    ++*total;
    ST(lock + 1, ticket + 1, REL, DEV);
} }

FIRST_ITEM_OF(test_then_swap_lock) {
    do while (LD(lock, RLX, DEV)); while (XCHG(lock, 1, ACQ, DEV));
    ++*total;
    ST(lock, 0, REL, DEV);
} }

FIRST_ITEM_OF(swap_loop) {
    for (uint seen = total[GID >> 20], assumed = ~seen; seen != assumed;) {
        assumed = seen;
        seen = CAS(total, assumed, assumed + 1, RLX, DEV);
    }
} }
