#include "isa/disassembly/unused_bits.h"

#include "base/bytes.h"

/* Of the first two words of a gfx1250 instruction, with bits numbered as in the CDNA5 guide. */
#define BITS(last, first) ((UINT64_MAX >> (63 - (last))) & (UINT64_MAX << (first)))

static const struct unused_fields {
    uint32_t mask, opcode; /* Of the first word. */
    uint64_t unused, value;
    bool is_prefix; /* Another instruction follows, and the two are decoded as one. */
} rows[] = {
    /* tensor_load_to_lds and tensor_store_from_lds: DIM, DMASK, VDATA, RSRC and VADDR4. */
    {0xfc3f8000, 0xd0310000, BITS(2, 0) | BITS(25, 22) | BITS(39, 32) | BITS(49, 41) | BITS(63, 56),
     UINT64_C(0x7c00000000400001)},
    /* The scales of v_wmma_scale and v_wmma_scale16: the third source. */
    {0xffff0000, 0xcc350000, BITS(58, 50), BITS(58, 58), true},
    {0xffff0000, 0xcc3a0000, BITS(58, 50), BITS(58, 58), true},
    /* v_wmma_f32_32x16x128_f4: OPSEL_HI. */
    {0xffff0000, 0xcc880000, BITS(14, 14) | BITS(60, 59), BITS(14, 14) | BITS(60, 59)},
};

void unused_bits_normalise(const struct target *target, uint8_t *bytes, size_t size)
{
    const size_t pair = sizeof(uint64_t);
    if (target->family != FAMILY_GFX125X || size < pair)
        return;
    uint64_t words = little_endian(bytes, pair);
    for (const struct unused_fields *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        if ((words & row->mask) != row->opcode)
            continue;
        little_endian_store(bytes, pair, (words & ~row->unused) | row->value);
        if (row->is_prefix)
            unused_bits_normalise(target, bytes + pair, size - pair);
    }
}
