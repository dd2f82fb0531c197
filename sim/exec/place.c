#include "sim/exec/place.h"

#define FOUR_BITS(first) 1U << (first), 2U << (first), 4U << (first), 8U << (first)
const _Alignas(HOST_LINE_BYTES) uint32_t lane_bits[32] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),
                                                          FOUR_BITS(12), FOUR_BITS(16), FOUR_BITS(20),
                                                          FOUR_BITS(24), FOUR_BITS(28)};

static bool aperture_bits(enum special_source source, enum type type, uint64_t *bits)
{
    if (source == SOURCE_SCRATCH_BASE_LO || source == SOURCE_SCRATCH_BASE_HI) {
        bool is_half = source == SOURCE_SCRATCH_BASE_HI && type_bits(type) < 64;
        *bits = (uint64_t)FLAT_SCRATCH_BASE << (is_half ? 0 : 32);
        return true;
    }
    bool shared = source == SOURCE_SHARED_BASE || source == SOURCE_SHARED_LIMIT;
    bool limit = source == SOURCE_SHARED_LIMIT || source == SOURCE_PRIVATE_LIMIT;
    *bits = (uint64_t)(shared ? SHARED_APERTURE : PRIVATE_APERTURE) << 32 | (limit ? UINT32_MAX : 0);
    return source <= SOURCE_PRIVATE_LIMIT;
}

static struct operand_place place_of_kind(enum place_kind kind, unsigned reg, enum type type)
{
    unsigned bits = type_bits(type);
    return (struct operand_place){
        .kind = kind,
        .type = type,
        .plain = bits >= 32,
        .reg = reg,
        .keep = low_bits(bits),
        .sign = type_formats[type].is_signed ? UINT64_C(1) << (bits - 1) : 0,
    };
}

struct operand_place place_register(unsigned reg, enum type type)
{
    return place_of_kind(reg >= REG_PERMUTED ? PLACE_VECTOR : PLACE_SCALAR, reg, type);
}

struct operand_place place_mask(unsigned reg)
{
    return place_of_kind(PLACE_MASK, reg, U32);
}

static void select_bits(struct operand_place *place, unsigned flags, struct selection selection)
{
    unsigned bits = type_bits(place->type);
    uint64_t sign = UINT64_C(1) << (bits - 1);
    if (bits < 32)
        place->shift = selection.shift | (flags & OPERAND_HIGH ? 16 : 0);
    bool absolute = selection.absolute || (flags & OPERAND_ABS);
    if (absolute)
        place->keep &= ~sign;
    if (selection.negate != ((flags & OPERAND_NEG) != 0))
        place->flip = sign;
    place->plain = place->plain && !place->flip && !absolute;
}

bool place_decode(struct operand_place *place, const struct operand *operand, enum type type,
                  struct selection selection)
{
    if (type == NO_TYPE)
        return false;
    if (operand->kind == OPERAND_REGISTER) {
        *place = place_register(operand->reg, type);
        select_bits(place, operand->flags, selection);
        return operand->count == type_words(type);
    }

    uint64_t raw = 0;
    if (operand->kind == OPERAND_INTEGER || operand->kind == OPERAND_FLOAT)
        raw = constant_bits(operand, type, selection.constants);
    else if (operand->kind == OPERAND_SOURCE &&
             !aperture_bits((enum special_source)operand->integer, type, &raw))
        return false;
    *place = place_of_kind(PLACE_CONSTANT, 0, type);
    select_bits(place, operand->flags, selection);
    place->constant = place_extract(place, raw);
    return true;
}

bool place_decode_mask(struct operand_place *place, const struct operand *operand)
{
    if (operand->kind == OPERAND_REGISTER) {
        *place = place_mask(operand->reg);
        return operand->reg < REG_SCC;
    }
    bool ones = operand->kind == OPERAND_INTEGER && operand->integer == -1;
    *place = place_of_kind(PLACE_CONSTANT, 0, U32);
    place->constant = ones;
    return ones || operand->kind == OPERAND_NULL || (operand->kind == OPERAND_INTEGER && !operand->integer);
}

static ALWAYS_INLINE void fill_half(const struct operand_place *place, const struct wave *wave, unsigned base,
                                    uint32_t *restrict words)
{
    if (place->kind == PLACE_VECTOR) {
        const uint32_t *raw = wave_register(wave, place->reg) + base;
        uint32_t shift = place->shift, keep = place->keep, flip = place->flip ^ place->sign,
                 sign = place->sign;
        for (unsigned lane = 0; lane < 32; lane++)
            words[lane] = ((raw[lane] >> shift & keep) ^ flip) - sign;
    } else if (place->kind == PLACE_MASK) {
        uint32_t mask = wave->scalar[place->reg + base / 32];

#pragma GCC unroll 4
        for (unsigned lane = 0; lane < 32; lane++)
            words[lane] = (mask & lane_bits[lane]) != 0;
    } else if (place->kind == PLACE_LANE) {
        for (unsigned lane = 0; lane < 32; lane++)
            words[lane] = base + lane;
    } else {
        uint32_t value = (uint32_t)place_scalar(place, wave);
        for (unsigned lane = 0; lane < 32; lane++)
            words[lane] = value;
    }
}

VECTORISED const uint32_t *place_fill_words(const struct operand_place *place, const struct wave *wave,
                                            uint32_t *buffer)
{
    fill_half(place, wave, 0, buffer);
    if (wave->lanes > 32)
        fill_half(place, wave, 32, buffer + 32);
    return buffer;
}

static ALWAYS_INLINE void read_half(const struct operand_place *place, const struct wave *wave, unsigned base,
                                    uint64_t *restrict values)
{
    if (place->kind <= PLACE_SCALAR) {
        uint64_t value = place_scalar(place, wave);
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < 32; lane++)
            values[lane] = value;
    } else if (place->keep > UINT32_MAX) {
        const uint32_t *low = wave_register(wave, place->reg) + base, *high = low + wave->lanes;
        uint64_t keep = place->keep, flip = place->flip;
        for (unsigned lane = 0; lane < 32; lane++)
            values[lane] = ((low[lane] | (uint64_t)high[lane] << 32) & keep) ^ flip;
    } else {
        uint32_t words[32];
        fill_half(place, wave, base, words);
        uint64_t sign = place->sign ? UINT64_C(1) << 31 : 0;
        for (unsigned lane = 0; lane < 32; lane++)
            values[lane] = (words[lane] ^ sign) - sign;
    }
}

VECTORISED void place_read(const struct operand_place *place, const struct wave *wave,
                           uint64_t *restrict values, unsigned count)
{
    read_half(place, wave, 0, values);
    if (count > 32)
        read_half(place, wave, 32, values + 32);
}

VECTORISED void place_write(const struct operand_place *place, struct wave *wave, uint64_t lanes,
                            const uint32_t *low, const uint32_t *high)
{
    bool wide = place->keep > UINT32_MAX;
    if (place->kind != PLACE_VECTOR) {
        if (place->kind == PLACE_SCALAR)
            place_set_scalar(place, wave, low[0] | (wide ? (uint64_t)high[0] << 32 : 0));
        return;
    }
    uint32_t *target = wave_register(wave, place->reg);
    uint32_t field = (uint32_t)(place->keep << place->shift);
    for (unsigned base = 0; base < wave->lanes; base += 32) {
        merge_half(target + base, low + base, (uint32_t)(lanes >> base), field, place->shift);
        if (wide)
            merge_half(target + wave->lanes + base, high + base, (uint32_t)(lanes >> base), field, 0);
    }
}

static unsigned register_count(const struct operand_place *place, const struct wave *wave)
{
    if (place->kind == PLACE_MASK)
        return wave->lanes / 32;
    return place->kind == PLACE_SCALAR || place->kind == PLACE_VECTOR ? type_words(place->type) : 0;
}

struct unknown place_unknown(const struct operand_place *place, const struct wave *wave)
{
    return wave_unknown_range(wave, place->reg, register_count(place, wave));
}

void place_set_unknown(const struct operand_place *place, struct wave *wave, uint64_t lanes,
                       struct unknown unknown, bool whole)
{
    bool merges = type_bits(place->type) < 32 && (place->kind == PLACE_VECTOR || place->shift);
    if (merges && !whole)
        unknown = unknown_either(unknown, place_unknown(place, wave));
    for (unsigned i = 0; i < register_count(place, wave); i++)
        wave_set_unknown(wave, place->reg + i, lanes, unknown);
}
