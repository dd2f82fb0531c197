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
    FOR_EACH_LINE_START(at, address, address + size)
        add_piece(pieces, at >> LINE_SHIFT, stride, lane, address)->bytes = mask_up_to(at, address + size);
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
    FOR_EACH_EXTENT(extent, footprint)
        FOR_EACH_LINE_START(at, extent->start, extent->end) {
            struct line_piece **piece = &recent[(at >> LINE_SHIFT) % RECENT_LINES];
            if (!*piece || (*piece)->line != at >> LINE_SHIFT)
                *piece = add_piece(pieces, at >> LINE_SHIFT, 0, 0, at);
            (*piece)->bytes |= mask_up_to(at, extent->end);
        }
}

void stored_in_line(const struct access *store, enum space space, uint64_t line, uint8_t image[LINE_BYTES])
{
    for (unsigned part = 0; part < store->part_count; part++) {
        const uint32_t (*words)[MAX_LANES] = store->data.word + access_first_word(store, part);
        FOR_EACH_LANE(lane, store->parts[part].lanes[space]) {
            uint64_t offset = store->parts[part].address[lane] - (line << LINE_SHIFT);
            if (offset + store->size - 1 >= LINE_BYTES + store->size - 1)
                continue;
            unsigned done = 0;
            for (; done + 4 <= store->size && offset + done <= LINE_BYTES - 4; done += 4)
                memcpy(image + (offset + done), &words[done / 4][lane], 4);
            for (; done < store->size; done++)
                if (offset + done < LINE_BYTES)
                    image[offset + done] = words[done / 4][lane] >> done % 4 * 8;
        }
    }
}
