#include "sim/check/order/workgroup/tensor.h"

/* No LDS is as large as this, so nothing past it matters. */
enum { REACH = 1 << 19 };

/* The larger any of these is, the more a copy reaches. */
enum {
    SIZE_FIELDS = 1 << TENSOR_DATA_SIZE | 1 << TENSOR_TILE_0 | 1 << TENSOR_TILE_1 | 1 << TENSOR_TILE_2 |
                  1 << TENSOR_TILE_3 | 1 << TENSOR_TILE_4,
};

struct field_reader {
    const struct tensor_descriptor *descriptor;
    uint32_t used;
};

static uint64_t field(struct field_reader *reader, enum tensor_field name)
{
    reader->used |= 1U << name;
    return reader->descriptor->fields[name];
}

static uint64_t tile_bytes(struct field_reader *reader)
{
    uint64_t bytes = field(reader, TENSOR_TILE_0) << field(reader, TENSOR_DATA_SIZE);
    /* Gathering and iterating put the fields of the higher dimensions to other uses. */
    unsigned dimensions = field(reader, TENSOR_GATHERS) ? 1 : field(reader, TENSOR_ITERATES) ? 2 : 4;
    static const enum tensor_field higher[] = {TENSOR_TILE_1, TENSOR_TILE_2, TENSOR_TILE_3, TENSOR_TILE_4};
    for (unsigned i = 0; i < dimensions && field(reader, higher[i]); i++)
        bytes = MIN(bytes * field(reader, higher[i]), REACH);
    return bytes;
}

bool tensor_runs(const struct tensor_descriptor *descriptor, uint32_t waves, GArray *runs)
{
    struct field_reader reader = {descriptor};
    if (descriptor->fields[TENSOR_COUNT] == 0)
        return true;
    uint64_t bytes = tile_bytes(&reader), piece = bytes, gap = 0, iterations = 1, increment = 0;
    if (descriptor->is_load && field(&reader, TENSOR_PADS)) {
        piece = 8 << field(&reader, TENSOR_PAD_INTERVAL);
        gap = 4 * (field(&reader, TENSOR_PAD_AMOUNT) + 1);
    }
    if (!field(&reader, TENSOR_GATHERS) && field(&reader, TENSOR_ITERATES)) {
        increment = field(&reader, TENSOR_LDS_INCREMENT) << field(&reader, TENSOR_DATA_SIZE);
        iterations += field(&reader, TENSOR_TILE_3);
    }
    uint64_t start = field(&reader, TENSOR_LDS_ADDRESS);
    uint32_t doubts = reader.used & descriptor->bounded;
    if ((doubts & ~SIZE_FIELDS) || iterations * bytes >= REACH) {
        g_array_append_vals(runs, &(struct byte_run){(int32_t)start, REACH, waves}, 1);
        return false;
    }
    for (uint64_t i = 0; i < iterations; i++)
        for (uint64_t done = 0, at = start + i * increment; done < bytes; done += piece, at += piece + gap)
            g_array_append_vals(runs, &(struct byte_run){(int32_t)at, MIN(piece, bytes - done), waves}, 1);
    return !doubts;
}
