/* An access, cut into the pieces that lie in each line of memory. */
#pragma once

#include "sim/run/memory/lane_pattern.h"

enum { LINE_SHIFT = 7, LINE_BYTES = 1 << LINE_SHIFT };

/* A bit for each byte of a line. */
__extension__ typedef unsigned __int128 line_mask __attribute__((aligned(8)));

/* Says which lane each byte belongs to. The lanes start every `stride` bytes, counting down if that is
 * negative, and one would start at `phase`. With no stride there is only one lane. */
struct lane_spacing {
    int8_t stride;
    uint8_t phase;
};

struct line_piece {
    line_mask bytes;
    uint64_t line;
    struct lane_spacing spacing;
    int8_t lane; /* The one at `phase`, which need not exist. */
};

/* A lane's word reaches into two lines at most. */
struct line_pieces {
    unsigned count;
    struct line_piece pieces[2 * MAX_ACCESS_WORDS * MAX_LANES];
};

/* For each word of a load's result, the lanes in which it is not wanted. */
struct unwanted_words {
    uint64_t lanes[MAX_ACCESS_WORDS];
};

/* `unwanted` may be NULL. */
void pieces_of(struct line_pieces *pieces, const struct lane_pattern *pattern, uint64_t base,
               const struct unwanted_words *unwanted);

/* Fewer pieces, which say nothing of lanes. */
void pieces_of_footprint(struct line_pieces *pieces, const struct access_footprint *footprint);

/* `count` is from 1 to what is left of the line. */
static inline line_mask mask_of_bytes(unsigned first, unsigned count)
{
    /* Each row has the bits below its number. */
#define BELOW_1(n) ~(~(line_mask)0 << (n))
#define BELOW_4(n) BELOW_1(n), BELOW_1((n) + 1), BELOW_1((n) + 2), BELOW_1((n) + 3)
#define BELOW_32(n)                                                                                          \
    BELOW_4(n), BELOW_4((n) + 4), BELOW_4((n) + 8), BELOW_4((n) + 12), BELOW_4((n) + 16), BELOW_4((n) + 20), \
        BELOW_4((n) + 24), BELOW_4((n) + 28)
    static const line_mask below[LINE_BYTES + 1] = {BELOW_32(0), BELOW_32(32), BELOW_32(64), BELOW_32(96),
                                                    ~(line_mask)0};
    return below[first + count] ^ below[first];
}

/* Of the bytes from `at` up to `end`, those in the first one's line. */
static inline line_mask mask_up_to(uint64_t at, uint64_t end)
{
    return mask_of_bytes(at % LINE_BYTES, MIN(end - at, LINE_BYTES - at % LINE_BYTES));
}

/* Visits the first address of an extent in each of its lines. */
#define FOR_EACH_LINE_START(at, first, end) \
    for (uint64_t at = (first); (at) - (first) < (end) - (first); (at) = ((at) | (LINE_BYTES - 1)) + 1)

static inline unsigned mask_first(line_mask mask)
{
    return (uint64_t)mask ? __builtin_ctzll((uint64_t)mask) : 64 + __builtin_ctzll(mask >> 64);
}

/* Neighbouring bytes of a mask, and the rest of that. */
struct mask_stretch {
    unsigned first, count;
    line_mask rest;
};

/* The first; it has no bytes if the mask has none. */
static inline struct mask_stretch mask_stretch(line_mask mask)
{
    if (!mask || !~mask)
        return (struct mask_stretch){0, mask ? LINE_BYTES : 0};
    unsigned first = mask_first(mask);
    return (struct mask_stretch){first, mask_first(~(mask >> first)), mask & (mask + (mask & -mask))};
}

#define FOR_EACH_STRETCH(stretch, mask)                                         \
    for (struct mask_stretch stretch = mask_stretch(mask); (stretch).count > 0; \
         (stretch) = mask_stretch((stretch).rest))

/* The lane of the byte at `offset`, given the one at the spacing's phase. */
unsigned lane_at(struct lane_spacing spacing, int lane, unsigned offset);

/* Copies what a store writes to a line into its places in `image`. */
void stored_in_line(const struct access *store, enum space space, uint64_t line, uint8_t image[LINE_BYTES]);
