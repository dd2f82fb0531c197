#include "sim/run/machine/port.h"

static void port_slide(struct port *port, uint64_t first_word)
{
    for (uint64_t old = port->first_word; old < first_word && old < port->first_word + PORT_WORDS; old++) {
        port->taken[old % PORT_WORDS] = 0;
        port->full_words >>= 1;
    }
    port->first_word = first_word;
}

uint64_t port_search(struct port *port, uint64_t cycle, unsigned count)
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
