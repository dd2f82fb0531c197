/* Something that serves one wave a cycle, such as a SIMD's vector ALU. Waves run a little ahead of each
 * other, so bookings come out of order, and a late one may take a gap that an earlier one left. */
#pragma once

#include "base/vectorised.h"

#include <stdint.h>

enum { PORT_WORDS = 32 };

/* A zeroed port is a free one. Cycles before its window count as taken. */
struct port {
    uint64_t first_word;
    uint64_t full_words;        /* A bit for each word of the window that is known to have no gap. */
    uint64_t taken[PORT_WORDS]; /* A ring with a bit for each cycle. */
};

/* port_take, in every case. */
uint64_t port_search(struct port *port, uint64_t cycle, unsigned count);

/* Takes the first `count` free cycles from `cycle` on, and returns when they would begin if they were
 * together and ended with the last. */
static ALWAYS_INLINE uint64_t port_take(struct port *port, uint64_t cycle, unsigned count)
{
    /* Mostly they are together, and in the word of `cycle`. */
    if (cycle / 64 - port->first_word < PORT_WORDS && count - 1 < 63) {
        uint64_t *taken = &port->taken[cycle / 64 % PORT_WORDS], vacant = ~*taken & UINT64_MAX << cycle % 64;
        uint64_t first = vacant & -vacant, past = first << count, run = past - first;
        if (past && !(run & *taken)) {
            *taken |= run;
            return cycle / 64 * 64 + __builtin_ctzll(first);
        }
    }
    return port_search(port, cycle, count);
}
