#include "sim/run/races/pieces.h"

#include <stdlib.h>

/* Lanes that are further apart than this are taken one by one. */
enum { WIDEST_STRIDE = LINE_BYTES / 2 };
enum { RECENT_LINES = 16 };

/* How many strides the offset lies beyond the phase, rounded down. Neither is as much as a line out. */
static int strides_to(struct lane_spacing spacing, int offset)
{
    int width = abs(spacing.stride),
        strides = (offset - spacing.phase + LINE_BYTES * width) / width - LINE_BYTES;
    return spacing.stride < 0 ? -strides : strides;
}

unsigned lane_at(struct lane_spacing spacing, int lane, unsigned offset)
{
    return (uint8_t)(spacing.stride ? lane + strides_to(spacing, (int)offset) : lane);
}

/* A new piece for the line, in which `lane` starts at `address`. */
static struct line_piece *add_piece(struct line_pieces *pieces, uint64_t line, int stride, unsigned lane,
                                    uint64_t address)
{
    struct line_piece *piece = &pieces->pieces[pieces->count++];
    *piece = (struct line_piece){0, line, {(int8_t)stride}, (int8_t)lane};
    if (stride) {
        int offset = (int)(address - (line << LINE_SHIFT)), width = abs(stride);
        int rest = width & (width - 1) ? offset % width : offset & (width - 1);
        piece->spacing.phase = rest < 0 ? rest + width : rest;
        piece->lane = (int8_t)((int)lane - (offset - piece->spacing.phase) / stride);
    }
    return piece;
}

/* The bytes from `address` on, whose first is where `lane` starts. */
static void add_stretch(struct line_pieces *pieces, uint64_t address, unsigned size, int stride,
                        unsigned lane)
{
    for (uint64_t at = address, end = address + size, count; at != end; at += count) {
        count = MIN(end - at, LINE_BYTES - at % LINE_BYTES);
        add_piece(pieces, at >> LINE_SHIFT, stride, lane, address)->bytes =
            mask_of_bytes(at % LINE_BYTES, count);
    }
}

static void add_spaced_lanes(struct line_pieces *pieces, const struct lane_run *run, uint64_t address,
                             unsigned size)
{
    struct line_piece *piece = NULL;
    for (unsigned lane = run->lane; lane < run->lane + run->count; lane++, address += run->stride) {
        if (abs(run->stride) > WIDEST_STRIDE || address % LINE_BYTES + size > LINE_BYTES) {
            add_stretch(pieces, address, size, 0, lane);
            continue;
        }
        if (!piece || piece->line != address >> LINE_SHIFT)
            piece = add_piece(pieces, address >> LINE_SHIFT, run->stride, lane, address);
        piece->bytes |= mask_of_bytes(address % LINE_BYTES, size);
    }
}

static void add_wanted_words(struct line_pieces *pieces, const struct lane_run *run, uint64_t address,
                             unsigned size, const struct unwanted_words *unwanted)
{
    unsigned words = (size + 3) / 4;
    for (unsigned lane = run->lane; lane < run->lane + run->count; lane++, address += run->stride)
        for (unsigned word = 0; word < words; word++)
            if (!(unwanted->lanes[run->part * words + word] >> lane & 1))
                add_stretch(pieces, address + 4 * word, MIN(size, 4), 0, lane);
}

void pieces_of(struct line_pieces *pieces, const struct lane_pattern *pattern, uint64_t base,
               const struct unwanted_words *unwanted)
{
    unsigned size = pattern->size;
    pieces->count = 0;
    for (const struct lane_run *run = pattern->runs; run < pattern->runs + pattern->count; run++) {
        uint64_t address = base + run->offset;
        if (unwanted)
            add_wanted_words(pieces, run, address, size, unwanted);
        else if (run->stride == 0)
            add_stretch(pieces, address, size, 0, run->lane);
        else if (run->stride == (int)size)
            add_stretch(pieces, address, run->count * size, run->stride, run->lane);
        else
            add_spaced_lanes(pieces, run, address, size);
    }
}

void pieces_of_footprint(struct line_pieces *pieces, const struct access_footprint *footprint)
{
    struct line_piece *recent[RECENT_LINES] = {0};
    pieces->count = 0;
    for (const struct extent *extent = footprint->extents; extent < footprint->extents + footprint->count;
         extent++)
        for (uint64_t at = extent->start, count; at != extent->end; at += count) {
            struct line_piece **piece = &recent[(at >> LINE_SHIFT) % RECENT_LINES];
            if (!*piece || (*piece)->line != at >> LINE_SHIFT)
                *piece = add_piece(pieces, at >> LINE_SHIFT, 0, 0, at);
            count = MIN(extent->end - at, LINE_BYTES - at % LINE_BYTES);
            (*piece)->bytes |= mask_of_bytes(at % LINE_BYTES, count);
        }
}

/* Copies the lane's bytes from `offset` of the line on, `most` at most, and returns how many. */
static unsigned copy_from_lane(const struct access *store, enum space space, unsigned lane, uint64_t address,
                               unsigned most, uint8_t *to)
{
    unsigned part = store->part_count - 1;
    while (part > 0 && !((store->parts[part].lanes[space] >> lane & 1) &&
                         address - store->parts[part].address[lane] < store->size))
        part--;
    uint64_t within = address - store->parts[part].address[lane];
    g_assert(within < store->size);
    unsigned count = MIN(most, MIN(4 - within % 4, store->size - within));
    const uint32_t *word = &store->data.word[access_first_word(store, part) + within / 4][lane];
    memcpy(to, (const uint8_t *)word + within % 4, count);
    return count;
}

void piece_stored_bytes(const struct line_piece *piece, line_mask bytes, const struct access *store,
                        enum space space, uint8_t image[LINE_BYTES])
{
    bool is_row_of_words =
        store->size == 4 && store->part_count == 1 && piece->spacing.stride == 4 && piece->spacing.phase == 0;
    FOR_EACH_STRETCH(stretch, bytes)
    for (unsigned at = stretch.first, end = at + stretch.count; at < end;) {
        unsigned lane = lane_at(piece->spacing, piece->lane, at);
        if (is_row_of_words) {
            memcpy(image + at, (const uint8_t *)&store->data.word[0][lane] + at % 4, stretch.count);
            break;
        }
        at += copy_from_lane(store, space, lane, (piece->line << LINE_SHIFT) + at, end - at, image + at);
    }
}
