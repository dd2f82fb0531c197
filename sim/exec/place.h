/* Where an operation finds a value or puts one: an operand, decoded for the type that it is used as. */
#pragma once

#include "base/vectorised.h"
#include "sim/exec/constant.h"
#include "sim/exec/number.h"
#include "sim/exec/wave.h"

enum place_kind {
    PLACE_NONE, /* Reads as zero, and discards what is written. */
    PLACE_CONSTANT,
    PLACE_SCALAR,
    PLACE_VECTOR,
    PLACE_MASK, /* A scalar lane mask, of which each lane sees its own bit. */
    PLACE_LANE, /* Each lane's number. */
};

struct operand_place {
    uint8_t kind;  /* enum place_kind */
    uint8_t type;  /* enum type */
    uint8_t shift; /* The first bit of a value that is narrower than a register. */
    bool plain;    /* Whole registers, with no sign modifier. */
    uint16_t reg;
    uint64_t constant;
    uint64_t keep, flip; /* The bits of the type less what abs() clears, and what negation inverts. */
    uint64_t sign;       /* The bit that a signed integer extends. */
};

/* What narrows an operand or changes its sign, besides the operand's own flags. */
struct selection {
    unsigned shift;
    bool negate;
    bool absolute;
    struct constant_rule constants;
};

/* False if the operand cannot be a value of that type. */
bool place_decode(struct operand_place *place, const struct operand *operand, enum type type,
                  struct selection selection);
/* The same for a lane mask. */
bool place_decode_mask(struct operand_place *place, const struct operand *operand);
struct operand_place place_register(unsigned reg, enum type type);
struct operand_place place_mask(unsigned reg);

static inline uint64_t place_extract(const struct operand_place *place, uint64_t raw)
{
    return (((raw >> place->shift) & place->keep) ^ place->flip ^ place->sign) - place->sign;
}

/* The value, extended to 64 bits, of a place that does not vary by lane. */
static inline uint64_t place_scalar(const struct operand_place *place, const struct wave *wave)
{
    if (place->kind != PLACE_SCALAR)
        return place->constant;
    uint64_t raw = wave->scalar[place->reg];
    if (place->keep > UINT32_MAX)
        raw |= (uint64_t)wave->scalar[place->reg + 1] << 32;
    return place_extract(place, raw);
}

/* A scalar register that takes a narrower value has the rest cleared. */
static inline void place_set_scalar(const struct operand_place *place, struct wave *wave, uint64_t value)
{
    if (place->kind != PLACE_SCALAR)
        return;
    uint32_t below = place->shift ? wave->scalar[place->reg] & (uint32_t)low_bits(place->shift) : 0;
    wave->scalar[place->reg] = below | (uint32_t)((value & place->keep) << place->shift);
    if (place->keep > UINT32_MAX)
        wave->scalar[place->reg + 1] = (uint32_t)(value >> 32);
}

const uint32_t *place_fill_words(const struct operand_place *place, const struct wave *wave,
                                 uint32_t *buffer);

/* Every lane's value, for a type of at most 32 bits: the register itself where possible, else `buffer`. */
static inline const uint32_t *place_words(const struct operand_place *place, const struct wave *wave,
                                          uint32_t *buffer)
{
    if (place->kind == PLACE_VECTOR && place->plain)
        return wave_register(wave, place->reg);
    return place_fill_words(place, wave, buffer);
}

/* The values of the first `count` lanes, and of the rest of their 32, extended to 64 bits. */
void place_read(const struct operand_place *place, const struct wave *wave, uint64_t *values, unsigned count);

/* `high` is used for a 64-bit type only. A scalar place takes lane 0. */
void place_write(const struct operand_place *place, struct wave *wave, uint64_t lanes, const uint32_t *low,
                 const uint32_t *high);

struct unknown place_unknown(const struct operand_place *place, const struct wave *wave);
/* With `whole` false, a value narrower than its register leaves the register unknown if it was. */
void place_set_unknown(const struct operand_place *place, struct wave *wave, uint64_t lanes,
                       struct unknown unknown, bool whole);

/* Lane loops test a mask against these, as a shift by the lane's number would not be vectorised. */
extern const uint32_t lane_bits[32];

/* Puts 32 words, shifted, into a field of the active lanes. */
static ALWAYS_INLINE void merge_half(uint32_t *restrict target, const uint32_t *restrict words,
                                     uint32_t lanes, uint32_t field, unsigned shift)
{
    if ((lanes & field) == UINT32_MAX) {
        memcpy(target, words, 32 * sizeof *words);
    } else if (lanes == 1) {
        target[0] ^= (target[0] ^ words[0] << shift) & field;
    } else {
        for (unsigned lane = 0; lane < 32; lane++)
            target[lane] ^= (target[lane] ^ words[lane] << shift) & (lanes & lane_bits[lane] ? field : 0);
    }
}
