/* Something that serves one wave a cycle, such as a SIMD's vector ALU. Waves run a little ahead of each
 * other, so bookings come out of order, and a late one may take a gap that an earlier one left. */
#pragma once

#include <stdint.h>

enum { PORT_WORDS = 32 };

/* A zeroed port is a free one. Cycles before its window count as taken. */
struct port {
    uint64_t first_word;
    uint64_t full_words;        /* A bit for each word of the window that is known to have no gap. */
    uint64_t taken[PORT_WORDS]; /* A ring with a bit for each cycle. */
};

static inline void port_slide(struct port *port, uint64_t first_word)
{
    for (uint64_t old = port->first_word; old < first_word && old < port->first_word + PORT_WORDS; old++) {
        port->taken[old % PORT_WORDS] = 0;
        port->full_words >>= 1;
    }
    port->first_word = first_word;
}

/* Takes the first `count` free cycles from `cycle` on, and returns when they would begin if they were
 * together and ended with the last. */
static inline uint64_t port_take(struct port *port, uint64_t cycle, unsigned count)
{
    if (cycle < port->first_word * 64)
        cycle = port->first_word * 64;
    unsigned left = count;
    for (uint64_t word = cycle / 64, wanted = UINT64_MAX << cycle % 64;; wanted = UINT64_MAX) {
        if (word >= port->first_word + PORT_WORDS)
            port_slide(port, word - PORT_WORDS + 1);
        uint64_t *taken = &port->taken[word % PORT_WORDS];
        for (uint64_t vacant = ~*taken & wanted; vacant; vacant &= vacant - 1) {
            *taken |= vacant & -vacant;
            if (--left == 0)
                return word * 64 + __builtin_ctzll(vacant) + 1 - count;
        }
        port->full_words |= (uint64_t)(*taken == UINT64_MAX) << (word - port->first_word);
        word++;
        word += __builtin_ctzll(~(port->full_words >> (word - port->first_word)));
    }
}
