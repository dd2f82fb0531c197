/* Something that serves one wave a cycle, such as a SIMD's vector ALU. Waves run a little ahead of each
 * other, so bookings come out of order, and a late one may take a gap that an earlier one left. */
#pragma once

#include <stdint.h>

enum { PORT_WORDS = 8 };

/* A zeroed port is a free one. Cycles before its window count as taken. */
struct port {
    uint64_t first_word;
    uint64_t taken[PORT_WORDS]; /* A ring with a bit for each cycle. */
};

/* Takes the first free cycle from `cycle` on, and returns it. */
static inline uint64_t port_take(struct port *port, uint64_t cycle)
{
    if (cycle < port->first_word * 64)
        cycle = port->first_word * 64;
    uint64_t wanted = UINT64_MAX << cycle % 64;
    for (uint64_t word = cycle / 64;; word++, wanted = UINT64_MAX) {
        if (word >= port->first_word + PORT_WORDS) {
            uint64_t first = word - PORT_WORDS + 1;
            for (uint64_t old = port->first_word; old < first && old < port->first_word + PORT_WORDS; old++)
                port->taken[old % PORT_WORDS] = 0;
            port->first_word = first;
        }
        uint64_t vacant = ~port->taken[word % PORT_WORDS] & wanted;
        if (vacant) {
            port->taken[word % PORT_WORDS] |= vacant & -vacant;
            return word * 64 + __builtin_ctzll(vacant);
        }
    }
}

/* Takes `count` free cycles from `cycle` on, and returns the last. */
static inline uint64_t port_take_many(struct port *port, uint64_t cycle, unsigned count)
{
    while (count--)
        cycle = port_take(port, cycle) + 1;
    return cycle - 1;
}
