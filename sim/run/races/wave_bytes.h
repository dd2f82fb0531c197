/* For going through a line's history from the newest back: the bytes that each wave has been seen to touch.
 */
#pragma once

#include "sim/run/memory/pages.h"
#include "sim/run/races/pieces.h"

/* An open hash table, as GLib's would cost more than the walk. */
struct wave_bytes {
    uint32_t size;
    struct wave_slot {
        line_mask bytes;
        uint32_t wave, tick; /* The earliest. */
    } *slots;
};

static inline void wave_bytes_init(struct wave_bytes *seen, uint32_t most_waves)
{
    seen->size = 1U << g_bit_storage(most_waves + most_waves / 2);
    seen->slots = g_new0(struct wave_slot, seen->size);
}

static inline void wave_bytes_clear(struct wave_bytes *seen)
{
    g_free(seen->slots);
}

/* Returns those of the bytes that the wave has not been seen to touch after the tick. */
static inline line_mask wave_bytes_add(struct wave_bytes *seen, uint32_t wave, uint32_t tick, line_mask bytes)
{
    uint32_t index = number_hash(wave) & (seen->size - 1);
    while (seen->slots[index].bytes && seen->slots[index].wave != wave)
        index = (index + 1) & (seen->size - 1);
    struct wave_slot *slot = &seen->slots[index];
    if (slot->bytes && tick > slot->tick)
        return bytes;
    bytes &= ~slot->bytes;
    *slot = (struct wave_slot){slot->bytes | bytes, wave, tick};
    return bytes;
}
