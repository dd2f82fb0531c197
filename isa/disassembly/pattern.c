#include "isa/disassembly/pattern.h"

#include "base/bytes.h"

enum field_kind {
    NO_FIELD,
    VGPR,
    VGPR_OR_HALF, /* In a one-word format, its top bit may choose a half of the register. */
    VGPR_OR_SGPR,
    VGPR_PAIR,
    SGPR,
    SGPR_PAIR,
    SGPR_QUAD,
    SCALAR_SOURCE,
    SOURCE,
    SOURCE_OR_HALF,
    OFFSET_8,
    OFFSET_12,
    OFFSET_20,
    OFFSET_24,
    BRANCH_OFFSET,
    LITERAL,
};

enum { MOST_RANGES = 5, LITERAL_FOLLOWS = 255, WORD_BITS = 32 };

/* clang-format off */
#define SCALAR_SOURCES {0, 101}, {128, 192}, {193, 208} /* SGPRs, 0 to 64, and -1 to -16. */
#define SIGNED(bits) {bits, {{1, (1 << ((bits) - 1)) - 1}, {1 << ((bits) - 1), (1 << (bits)) - 1}}}
/* clang-format on */

/* A range has no value within it that is spelt in a way of its own, as VCC and an offset of 0 are. */
static const struct {
    unsigned width;
    struct range {
        uint32_t least, most;
    } ranges[MOST_RANGES];
} kinds[] = {
    [VGPR] = {8, {{0, 255}}},
    [VGPR_OR_HALF] = {8, {{0, 127}, {128, 255}}},
    [VGPR_OR_SGPR] = {8, {{0, 101}, {128, 255}, {108, 123}}},
    [VGPR_PAIR] = {7, {{0, 127}}},
    [SGPR] = {7, {{0, 101}}},
    [SGPR_PAIR] = {6, {{0, 50}}},
    [SGPR_QUAD] = {5, {{0, 24}}},
    [SCALAR_SOURCE] = {8, {SCALAR_SOURCES}},
    [SOURCE] = {9, {{256, 511}, SCALAR_SOURCES}},
    [SOURCE_OR_HALF] = {9, {{256, 383}, {384, 511}, SCALAR_SOURCES}},
    [OFFSET_8] = {8, {{1, 255}}},
    [OFFSET_12] = SIGNED(12),
    [OFFSET_20] = SIGNED(20),
    [OFFSET_24] = SIGNED(24),
    [BRANCH_OFFSET] = {16, {{0, 0xffff}}},
    /* The gaps hold the codes of the inline constants and their bits, as integers and as floats of 16 bits.
       No end has those in its low half, so an operand that takes only that half is found out. */
    [LITERAL] = {32, {{0x100, 0x2fff}, {0x10100, 0x7fffff00}, {0x80000100, 0xffffff00}}},
};

enum { ON_GFX10_UP = ON_EVERY & ~ON_GFX9, BEFORE_GFX12 = ON_EVERY & ~ON_GFX12 };

/* From the chapter "Microcode Formats" of each ISA guide. The first row that fits is taken. */
static const struct format {
    uint32_t mask, mark; /* Of the first word. */
    uint8_t families;
    uint8_t words; /* Before any literal. */
    struct field_place {
        uint8_t kind, bit;
    } fields[MOST_FIELDS];
} formats[] = {
    /* clang-format off */
    /* VOP1, VOPC, VOP2 */
    {0xfe000000, 0x7e000000, ON_EVERY, 1, {{SOURCE_OR_HALF, 0}, {VGPR_OR_SGPR, 17}}},
    {0xfe000000, 0x7c000000, ON_EVERY, 1, {{SOURCE_OR_HALF, 0}, {VGPR_OR_HALF, 9}}},
    {0x80000000, 0x00000000, ON_EVERY, 1, {{SOURCE_OR_HALF, 0}, {VGPR_OR_HALF, 9}, {VGPR_OR_HALF, 17}}},
    /* VOP3, VOP3P */
    {0xfc000000, 0xd0000000, ON_GFX9, 2, {{VGPR_OR_SGPR, 0}, {SOURCE, 32}, {SOURCE, 41}, {SOURCE, 50}}},
    {0xfc000000, 0xd4000000, ON_GFX10_UP, 2, {{VGPR_OR_SGPR, 0}, {SOURCE, 32}, {SOURCE, 41}, {SOURCE, 50}}},
    {0xff000000, 0xcc000000, ON_GFX10_UP, 2, {{VGPR, 0}, {SOURCE, 32}, {SOURCE, 41}, {SOURCE, 50}}},
    /* VOPD, whose destinations share their lowest bit. */
    {0xfc000000, 0xc8000000, ON_GFX11 | ON_GFX12, 2,
     {{SOURCE, 0}, {VGPR, 9}, {SOURCE, 32}, {VGPR, 41}, {VGPR_PAIR, 49}, {VGPR_PAIR, 57}}},
    /* The branches of SOPP, and the rest of it. */
    {0xfff80000, 0xbfa00000, ON_GFX11 | ON_GFX12, 1, {{BRANCH_OFFSET, 0}}},
    {0xffff0000, 0xbf820000, ON_GFX9 | ON_GFX10, 1, {{BRANCH_OFFSET, 0}}},
    {0xfffc0000, 0xbf840000, ON_GFX9 | ON_GFX10, 1, {{BRANCH_OFFSET, 0}}},
    {0xfffe0000, 0xbf880000, ON_GFX9 | ON_GFX10, 1, {{BRANCH_OFFSET, 0}}},
    {0xff800000, 0xbf800000, ON_EVERY, 1},
    /* SOP1, SOPC, SOPK, SOP2 */
    {0xff800000, 0xbe800000, ON_EVERY, 1, {{SCALAR_SOURCE, 0}, {SGPR, 16}}},
    {0xff800000, 0xbf000000, ON_EVERY, 1, {{SCALAR_SOURCE, 0}, {SCALAR_SOURCE, 8}}},
    {0xf0000000, 0xb0000000, ON_EVERY, 1, {{SGPR, 16}}},
    {0xc0000000, 0x80000000, ON_EVERY, 1, {{SCALAR_SOURCE, 0}, {SCALAR_SOURCE, 8}, {SGPR, 16}}},
    /* DS */
    {0xfc000000, 0xd8000000, ON_EVERY, 2,
     {{OFFSET_8, 0}, {OFFSET_8, 8}, {VGPR, 32}, {VGPR, 40}, {VGPR, 48}, {VGPR, 56}}},
    /* FLAT, GLOBAL and SCRATCH */
    {0xfc000000, 0xdc000000, BEFORE_GFX12, 2,
     {{OFFSET_12, 0}, {VGPR, 32}, {VGPR, 40}, {SGPR, 48}, {VGPR, 56}}},
    {0xfc000000, 0xec000000, ON_GFX12, 3, {{SGPR, 0}, {VGPR, 32}, {VGPR, 55}, {VGPR, 64}, {OFFSET_24, 72}}},
    /* MUBUF and MTBUF, VBUFFER */
    {0xf4000000, 0xe0000000, BEFORE_GFX12, 2,
     {{OFFSET_12, 0}, {VGPR, 32}, {VGPR, 40}, {SGPR_QUAD, 48}, {SCALAR_SOURCE, 56}}},
    {0xfc000000, 0xc4000000, ON_GFX12, 3, {{SGPR, 0}, {VGPR, 32}, {SGPR, 41}, {VGPR, 64}, {OFFSET_24, 72}}},
    /* SMEM */
    {0xfc000000, 0xc0000000, ON_GFX9, 2, {{SGPR_PAIR, 0}, {SGPR, 6}, {OFFSET_20, 32}}},
    {0xfc000000, 0xf4000000, ON_GFX10_UP, 2, {{SGPR_PAIR, 0}, {SGPR, 6}, {OFFSET_20, 32}}},
    /* clang-format on */
};

static size_t word_of(unsigned bit)
{
    return (size_t)bit / WORD_BITS * WORD_SIZE;
}

void pattern_field_set(const struct pattern_field *field, uint32_t value, uint8_t *bytes)
{
    uint8_t *word = bytes + word_of(field->bit);
    little_endian_store(word, WORD_SIZE,
                        little_endian(word, WORD_SIZE) ^ (field->value ^ value) << field->bit % WORD_BITS);
}

/* The bits of an inline constant as a float, or the high word of a double, are spelt in a way of their own.
 */
static bool may_be_inline_float(uint32_t literal)
{
    enum { LOW_MANTISSA = 0xfffff, INVERSE_2PI = 0x3e22f983, DOUBLE_INVERSE_2PI = 0x3fc45f30 };
    return !(literal & LOW_MANTISSA) || literal == INVERSE_2PI || literal == DOUBLE_INVERSE_2PI;
}

/* Returns whether it is a source that stands for a literal. */
static inline bool take_field(const struct machine_code *code, struct field_place place,
                              struct encoding_pattern *pattern)
{
    if (word_of(place.bit) + WORD_SIZE > code->size)
        return false;
    uint32_t value = little_endian(code->bytes + word_of(place.bit), WORD_SIZE) >> place.bit % WORD_BITS &
                     UINT32_MAX >> (WORD_BITS - kinds[place.kind].width);
    if (place.kind == LITERAL && may_be_inline_float(value))
        return false;
    const struct range *ranges = kinds[place.kind].ranges;
    for (const struct range *range = ranges; range < ranges + MOST_RANGES && range->most; range++) {
        if (value < range->least || value > range->most)
            continue;
        struct pattern_field *field = &pattern->fields[pattern->field_count++];
        *field = (struct pattern_field){value, range->least, range->most, place.bit};
        pattern_field_set(field, range->least, pattern->bytes);
        return false;
    }
    return value == LITERAL_FOLLOWS && place.kind >= SCALAR_SOURCE && place.kind <= SOURCE_OR_HALF;
}

void encoding_pattern_find(const struct machine_code *code, struct encoding_pattern *pattern)
{
    memcpy(pattern->bytes, code->bytes, code->size);
    pattern->field_count = 0;
    uint32_t word = little_endian(code->bytes, WORD_SIZE);
    for (const struct format *format = formats; format < formats + G_N_ELEMENTS(formats); format++) {
        if ((word & format->mask) != format->mark || !(format->families >> code->target->family & 1))
            continue;
        bool has_literal = false;
        for (const struct field_place *place = format->fields; place->kind; place++)
            has_literal |= take_field(code, *place, pattern);
        if (has_literal)
            take_field(code, (struct field_place){LITERAL, format->words * WORD_BITS}, pattern);
        return;
    }
}
