/* A single-pass scan with decoupled look-back (Merrill and Garland, 2016), of two waves a workgroup. A workgroup draws
 * a tile, scans it in LDS, publishes its total, and adds up those of earlier tiles until it meets a full prefix.
 * --grid 4 --arg buffer:4 --arg buffer:96 --arg buffer:2K */
#include "atomics.h"

enum { EMPTY, HAS_TOTAL, HAS_PREFIX };

struct tile {
    uint status, total, prefix;
};

static uint look_back(global struct tile *tiles, uint number, uint total)
{
    tiles[number].total = total;
    store(&tiles[number].status, HAS_TOTAL, NEEDED(1, RELEASE));
    uint before = 0;
    for (uint earlier = number, status = EMPTY; earlier > 0 && status != HAS_PREFIX;) {
        global struct tile *tile = &tiles[--earlier];
        while ((status = load(&tile->status, NEEDED(2, ACQUIRE))) == EMPTY) {
        }
        before += status == HAS_PREFIX ? tile->prefix : tile->total;
    }
    tiles[number].prefix = before + total;
    store(&tiles[number].status, HAS_PREFIX, NEEDED(3, RELEASE));
    return before;
}

KERNEL(64) scan(global uint *drawn, global struct tile *tiles, global uint *out)
{
    local uint number, before, sums[64];
    if (ITEM == 0)
        number = add(drawn, 1, RELAXED);
    sums[ITEM] = 1;
    sync_workgroup();
    for (uint step = 1; step < 64; step *= 2) {
        uint more = ITEM >= step ? sums[ITEM - step] : 0;
        sync_workgroup();
        sums[ITEM] += more;
        sync_workgroup();
    }
    if (ITEM == 0)
        before = look_back(tiles, number, sums[63]);
    sync_workgroup();
    uint index = number * 64 + ITEM;
    out[index] = before + sums[ITEM];
    assert(before + sums[ITEM] == index + 1);
}
