#include "sim/run/unwritten/rows.h"

void row_put(struct unwritten_row *row, unsigned lane, uint32_t bits)
{
    uint64_t others = row->lanes & ~(UINT64_C(1) << lane);
    if (!others) {
        row_clear(row);
        row->common = bits;
    } else if (bits && !row->each && bits != row->common) {
        row->each = g_new(uint32_t, MAX_LANES);
        for (unsigned i = 0; i < MAX_LANES; i++)
            row->each[i] = row->common;
    }
    if (row->each)
        row->each[lane] = bits;
    row->lanes = others | (uint64_t)(bits != 0) << lane;
}

void row_define(struct unwritten_row *row, uint64_t lanes, uint32_t bits)
{
    if (!row->each && !(row->common & ~bits))
        row->lanes &= ~lanes;
    else if (!row->each && !(row->lanes & ~lanes))
        row->common &= ~bits;
    else if (row_lacks(row, lanes, bits))
        FOR_EACH_LANE(lane, row->lanes & lanes)
            row_put(row, lane, row_bits(row, lane) & ~bits);
}

void row_copy(struct unwritten_row *row, const struct unwritten_row *from, uint64_t lanes)
{
    uint64_t copied = from->lanes & lanes;
    row->lanes &= ~lanes;
    if (!row->lanes && !from->each) {
        row_clear(row);
        row->common = from->common;
    }
    if (!row->each && !from->each && row->common == from->common)
        row->lanes |= copied;
    else
        FOR_EACH_LANE(lane, copied)
            row_put(row, lane, row_bits(from, lane));
}

void row_clear(struct unwritten_row *row)
{
    g_clear_pointer(&row->each, g_free);
    row->lanes = 0;
}
