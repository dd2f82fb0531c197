#include "sim/check/values/arithmetic.h"

typedef const struct value *(*word_formula)(const struct arithmetic *on, unsigned word);

enum formula_option {
    REVERSED = 1 << 0,  /* The first two sources change places. */
    NOT_FIRST = 1 << 1, /* That source is inverted. */
    NOT_SECOND = 1 << 2,
    NOT_RESULT = 1 << 3,
    BY_WORD = 1 << 4,        /* It also comes in 64 bits, a word at a time. */
    WIDE = 1 << 5,           /* `special` knows the 64-bit form. */
    TESTS_RESULT = 1 << 6,   /* SCC says whether the result is not zero. */
    SHORT_CONSTANT = 1 << 7, /* The last source has 16 bits. */
};

/* With no `special`, the result is then(first(a, b), c). */
struct arithmetic_row {
    enum value_kind first, then;
    unsigned options;
    word_formula special;
};

static const struct arithmetic_row *row_of(const struct opcode *opcode);

static bool is_signed(const struct arithmetic *on)
{
    return type_formats[on->opcode->source_type].is_signed;
}

static bool is_wide(const struct arithmetic *on)
{
    return type_bits(on->opcode->type) == 64;
}

static const struct value *constant(const struct arithmetic *on, uint32_t number)
{
    return value_constant(on->store, number);
}

static const struct value *apply(const struct arithmetic *on, enum value_kind kind, const struct value *a,
                                 const struct value *b)
{
    return value_binary(on->store, kind, a, b);
}

static const struct value *with(const struct arithmetic *on, enum value_kind kind, const struct value *a,
                                uint32_t b)
{
    return value_with(on->store, kind, a, b);
}

static const struct value *inverted(const struct arithmetic *on, const struct value *a)
{
    return with(on, VALUE_XOR, a, UINT32_MAX);
}

static const struct value *extended(const struct arithmetic *on, const struct value *a, unsigned bits,
                                    bool by_sign)
{
    uint32_t mask = UINT32_MAX >> (32 - bits);
    if (!by_sign || numbers_most(a->numbers) <= mask / 2)
        return with(on, VALUE_AND, a, mask);
    return with(on, VALUE_SHIFT_RIGHT_SIGNED, with(on, VALUE_SHIFT_LEFT, a, 32 - bits), 32 - bits);
}

static const struct value *source(const struct arithmetic *on, unsigned index, unsigned word)
{
    unsigned options = row_of(on->opcode)->options, bits = type_bits(on->opcode->source_type);
    const struct value *value = on->sources[index < 2 && (options & REVERSED) ? !index : index][word];
    bool is_last = index == (on->opcode->stem != STEM_MOVK);
    if ((options & SHORT_CONSTANT) && is_last)
        return extended(on, value, 16, is_signed(on));
    if (bits < 32 && index < 2 && word == 0 && bits)
        return extended(on, value, bits, is_signed(on));
    return options & (index == 0 ? NOT_FIRST : index == 1 ? NOT_SECOND : 0) ? inverted(on, value) : value;
}

/* So that an unsigned operation orders it as its type does. Doing it twice undoes it. */
static const struct value *ordered(const struct arithmetic *on, const struct value *a)
{
    return is_signed(on) ? with(on, VALUE_ADD, a, SIGN_BIT) : a;
}

static const struct value *move(const struct arithmetic *on, unsigned word)
{
    return source(on, 0, word);
}

static const struct value *choose(const struct arithmetic *on, unsigned word)
{
    const struct value *test = on->opcode->unit == UNIT_SALU
                                   ? on->sources[2][0]
                                   : value_lane_is_in(on->store, on->sources[2], on->wave64);
    return value_select(on->store, test, source(on, 0, word), source(on, 1, word));
}

static const struct value *choose_short(const struct arithmetic *on, unsigned word)
{
    return value_select(on->store, on->sources[2][0], source(on, 1, word), source(on, 0, word));
}

static const struct value *carry_of(const struct arithmetic *on, const struct value *a, const struct value *b)
{
    return value_is_constant(b) ? apply(on, VALUE_LESS, constant(on, ~b->number), a)
                                : apply(on, VALUE_LESS, inverted(on, a), b);
}

static const struct value *carry_in(const struct arithmetic *on)
{
    if (!on->sources[2][0])
        return constant(on, 0);
    return on->opcode->unit == UNIT_SALU ? on->sources[2][0]
                                         : value_lane_is_in(on->store, on->sources[2], on->wave64);
}

static const struct value *add(const struct arithmetic *on, unsigned word)
{
    const struct value *carry = word ? carry_of(on, source(on, 0, 0), source(on, 1, 0)) : carry_in(on);
    return apply(on, VALUE_ADD, apply(on, VALUE_ADD, source(on, 0, word), source(on, 1, word)), carry);
}

static const struct value *subtract(const struct arithmetic *on, unsigned word)
{
    const struct value *borrow =
        word ? apply(on, VALUE_LESS, source(on, 0, 0), source(on, 1, 0)) : carry_in(on);
    return value_subtract(on->store, value_subtract(on->store, source(on, 0, word), source(on, 1, word)),
                          borrow);
}

static const struct value *multiply_high(const struct arithmetic *on, G_GNUC_UNUSED unsigned word)
{
    const struct value *high = apply(on, VALUE_MULTIPLY_HIGH, source(on, 0, 0), source(on, 1, 0));
    /* A negative factor was taken to be 2^32 more than it is. */
    for (unsigned i = 0; i < 2 && is_signed(on); i++)
        high = value_subtract(on->store, high,
                              apply(on, VALUE_AND, with(on, VALUE_SHIFT_RIGHT_SIGNED, source(on, i, 0), 31),
                                    source(on, !i, 0)));
    return high;
}

static const struct value *extreme(const struct arithmetic *on, G_GNUC_UNUSED unsigned word)
{
    return ordered(on, apply(on, row_of(on->opcode)->first, ordered(on, source(on, 0, 0)),
                             ordered(on, source(on, 1, 0))));
}

static const struct value *absolute(const struct arithmetic *on, G_GNUC_UNUSED unsigned word)
{
    const struct value *a = source(on, 0, 0);
    return value_select(on->store, value_within(on->store, a, 0, INT32_MAX), a,
                        with(on, VALUE_MULTIPLY, a, UINT32_MAX));
}

/* A word of the pair `high`:`low` shifted right by less than 32. */
static const struct value *funnel(const struct arithmetic *on, const struct value *high,
                                  const struct value *low, unsigned by)
{
    return by ? apply(on, VALUE_OR, with(on, VALUE_SHIFT_RIGHT, low, by),
                      with(on, VALUE_SHIFT_LEFT, high, 32 - by))
              : low;
}

/* The low word of a pair that is shifted right by an amount that is not known. */
static const struct value *shift_pair_right(const struct arithmetic *on, const struct value *by)
{
    const struct value *is_short = value_within(on->store, with(on, VALUE_AND, by, 32), 0, 0);
    const struct value *low = value_select(on->store, is_short, source(on, 0, 0), source(on, 0, 1)),
                       *high = value_select(on->store, is_short, source(on, 0, 1), constant(on, 0));
    return apply(on, VALUE_OR, apply(on, VALUE_SHIFT_RIGHT, low, by),
                 apply(on, VALUE_SHIFT_LEFT, with(on, VALUE_SHIFT_LEFT, high, 1), inverted(on, by)));
}

/* A lane mask that is shifted by a lane's number has that lane's test in its lowest bit. */
static const struct value *with_lane_test(const struct arithmetic *on, const struct value *shifted)
{
    const struct value *by = source(on, 1, 0),
                       *mask[2] = {source(on, 0, 0), is_wide(on) ? source(on, 0, 1) : constant(on, 0)};
    if (by->variation != VARIES_BY_LANE || is_wide(on) != on->wave64 || !value_is_lane_mask(mask[0]) ||
        !value_is_lane_mask(mask[1]))
        return shifted;
    return apply(on, VALUE_ADD, with(on, VALUE_AND, shifted, ~1U),
                 value_in_lane(on->store, value_lane_is_in(on->store, mask, on->wave64), by));
}

static const struct value *shift(const struct arithmetic *on, unsigned word)
{
    enum value_kind kind = row_of(on->opcode)->first;
    const struct value *low = source(on, 0, 0), *by = source(on, 1, 0);
    if (kind == VALUE_SHIFT_RIGHT && !value_is_constant(by) && word == 0)
        return with_lane_test(on, is_wide(on) ? shift_pair_right(on, by) : apply(on, kind, low, by));
    if (!is_wide(on))
        return apply(on, kind, low, by);
    if (!value_is_constant(by))
        return NULL;
    const struct value *high = source(on, 0, 1), *zero = constant(on, 0);
    const struct value *fill = kind == VALUE_SHIFT_RIGHT_SIGNED ? with(on, kind, high, 31) : zero;
    const struct value *words[] = {zero, zero, low, high, fill, fill};
    unsigned start = 64 + 32 * word + (kind == VALUE_SHIFT_LEFT ? -(by->number % 64) : by->number % 64);
    return funnel(on, words[start / 32 + 1], words[start / 32], start % 32);
}

static const struct value *shift_and_add(const struct arithmetic *on, G_GNUC_UNUSED unsigned word)
{
    return apply(on, VALUE_ADD,
                 with(on, VALUE_SHIFT_LEFT, source(on, 0, 0), on->opcode->stem - STEM_LSHL1_ADD + 1),
                 source(on, 1, 0));
}

static const struct value *align_bits(const struct arithmetic *on, G_GNUC_UNUSED unsigned word)
{
    const struct value *by = source(on, 2, 0);
    return value_is_constant(by) ? funnel(on, source(on, 0, 0), source(on, 1, 0), by->number % 32) : NULL;
}

static const struct value *extract_field(const struct arithmetic *on, G_GNUC_UNUSED unsigned word)
{
    bool is_scalar = on->opcode->unit == UNIT_SALU;
    const struct value *offset = source(on, 1, 0), *size = is_scalar ? offset : source(on, 2, 0);
    if (!value_is_constant(size))
        return NULL;
    unsigned width = is_scalar ? size->number >> 16 & 0x7f : size->number % 32;
    if (width == 0 || width >= 32)
        return width ? NULL : constant(on, 0);
    enum value_kind kind = is_signed(on) ? VALUE_SHIFT_RIGHT_SIGNED : VALUE_SHIFT_RIGHT;
    return extended(on, apply(on, kind, source(on, 0, 0), offset), width, is_signed(on));
}

static const struct value *insert_field(const struct arithmetic *on, G_GNUC_UNUSED unsigned word)
{
    const struct value *mask = source(on, 0, 0);
    return apply(on, VALUE_OR, apply(on, VALUE_AND, mask, source(on, 1, 0)),
                 apply(on, VALUE_AND, inverted(on, mask), source(on, 2, 0)));
}

static const struct value *make_mask(const struct arithmetic *on, G_GNUC_UNUSED unsigned word)
{
    const struct value *ones =
        with(on, VALUE_ADD, apply(on, VALUE_SHIFT_LEFT, constant(on, 1), source(on, 0, 0)), UINT32_MAX);
    return apply(on, VALUE_SHIFT_LEFT, ones, source(on, 1, 0));
}

static const struct value *set_bit(const struct arithmetic *on, G_GNUC_UNUSED unsigned word)
{
    const struct value *bit = apply(on, VALUE_SHIFT_LEFT, constant(on, 1), source(on, 1, 0));
    return on->opcode->stem == STEM_BITSET1 ? apply(on, VALUE_OR, source(on, 0, 0), bit)
                                            : apply(on, VALUE_AND, source(on, 0, 0), inverted(on, bit));
}

static const struct value *pack(const struct arithmetic *on, G_GNUC_UNUSED unsigned word)
{
    enum stem stem = on->opcode->stem;
    const struct value *low = on->sources[0][0], *high = on->sources[1][0];
    low = stem == STEM_PACK_HL || stem == STEM_PACK_HH ? with(on, VALUE_SHIFT_RIGHT, low, 16)
                                                       : with(on, VALUE_AND, low, 0xffff);
    high = stem == STEM_PACK_LH || stem == STEM_PACK_HH ? with(on, VALUE_AND, high, 0xffff0000)
                                                        : with(on, VALUE_SHIFT_LEFT, high, 16);
    return apply(on, VALUE_OR, low, high);
}

static const struct value *permute_bytes(const struct arithmetic *on, G_GNUC_UNUSED unsigned word)
{
    enum { BYTES = 8, ZERO_BYTE = 12 };
    const struct value *choices = source(on, 2, 0),
                       *result = value_is_constant(choices) ? constant(on, 0) : NULL;
    for (unsigned at = 0; at < 32 && result; at += 8) {
        unsigned choice = choices->number >> at & 0xff;
        const struct value *byte =
            with(on, VALUE_SHIFT_RIGHT, source(on, choice < BYTES / 2, 0), choice % 4 * 8);
        if (choice < BYTES)
            result =
                apply(on, VALUE_OR, result, with(on, VALUE_SHIFT_LEFT, with(on, VALUE_AND, byte, 0xff), at));
        else if (choice != ZERO_BYTE)
            result = NULL;
    }
    return result;
}

/* The function of the sources from `index` on whose truth table, of 8 >> index bits, is `table`. */
static const struct value *by_truth_table(const struct arithmetic *on, unsigned index, unsigned table)
{
    if (index == MAX_ARITHMETIC_SOURCES)
        return constant(on, -(table & 1));
    const struct value *clear = by_truth_table(on, index + 1, table);
    if (!on->sources[index][0])
        return clear;
    const struct value *change = by_truth_table(on, index + 1, table ^ table >> (4 >> index));
    return apply(on, VALUE_XOR, clear, apply(on, VALUE_AND, on->sources[index][0], change));
}

static const struct value *bit_operation(const struct arithmetic *on, G_GNUC_UNUSED unsigned word)
{
    return by_truth_table(on, 0, on->truth_table);
}

/* Only the usual way to a lane's number: a count over all the lanes below it. */
static const struct value *count_lanes(const struct arithmetic *on, G_GNUC_UNUSED unsigned word)
{
    if (!value_is(source(on, 0, 0), UINT32_MAX))
        return NULL;
    const struct value *lane = value_lane(on->store, on->wave64);
    const struct value *low = on->wave64 ? with(on, VALUE_MIN, lane, 32) : lane;
    return apply(on, VALUE_ADD, source(on, 1, 0),
                 on->opcode->stem == STEM_MBCNT_LO ? low : value_subtract(on->store, lane, low));
}

static const struct value *no_result(G_GNUC_UNUSED const struct arithmetic *on, G_GNUC_UNUSED unsigned word)
{
    return NULL;
}

enum { LOGIC = BY_WORD | TESTS_RESULT, SHIFT = WIDE | TESTS_RESULT };

/* clang-format off */
static const struct arithmetic_row rows[STEM_COUNT] = {
    [STEM_MOV] = {.options = WIDE, move},
    [STEM_MOVK] = {.options = SHORT_CONSTANT, move},
    [STEM_ACCVGPR_READ] = {.special = move},
    [STEM_ACCVGPR_WRITE] = {.special = move},
    [STEM_ACCVGPR_MOV] = {.special = move},
    [STEM_SEXT] = {.special = move},
    [STEM_CSELECT] = {.options = WIDE, choose},
    [STEM_CMOV] = {.options = WIDE | REVERSED, choose},
    [STEM_CMOVK] = {.options = SHORT_CONSTANT, choose_short},
    [STEM_CNDMASK] = {.options = REVERSED, choose},
    [STEM_ADD] = {.options = WIDE, add},
    [STEM_ADDK] = {.options = SHORT_CONSTANT, add},
    [STEM_ADD_CARRY] = {.special = add},
    [STEM_SUB] = {.options = WIDE, subtract},
    [STEM_SUB_BORROW] = {.special = subtract},
    [STEM_SUBREV] = {.options = REVERSED, subtract},
    [STEM_SUBREV_BORROW] = {.options = REVERSED, subtract},
    [STEM_ADD3] = {VALUE_ADD, VALUE_ADD},
    [STEM_MUL] = {VALUE_MULTIPLY},
    [STEM_MULK] = {VALUE_MULTIPLY, .options = SHORT_CONSTANT},
    [STEM_MUL_HI] = {.special = multiply_high},
    [STEM_MAD] = {VALUE_MULTIPLY, VALUE_ADD},
    [STEM_ABS] = {.options = TESTS_RESULT, absolute},
    [STEM_MIN] = {VALUE_MIN, .special = extreme},
    [STEM_MAX] = {VALUE_MAX, .special = extreme},
    [STEM_NOT] = {.options = WIDE | TESTS_RESULT | NOT_FIRST, move},
    [STEM_AND] = {VALUE_AND, .options = LOGIC},
    [STEM_OR] = {VALUE_OR, .options = LOGIC},
    [STEM_XOR] = {VALUE_XOR, .options = LOGIC},
    [STEM_NAND] = {VALUE_AND, .options = LOGIC | NOT_RESULT},
    [STEM_NOR] = {VALUE_OR, .options = LOGIC | NOT_RESULT},
    [STEM_XNOR] = {VALUE_XOR, .options = LOGIC | NOT_RESULT},
    [STEM_AND_NOT0] = {VALUE_AND, .options = LOGIC | NOT_FIRST},
    [STEM_AND_NOT1] = {VALUE_AND, .options = LOGIC | NOT_SECOND},
    [STEM_OR_NOT0] = {VALUE_OR, .options = LOGIC | NOT_FIRST},
    [STEM_OR_NOT1] = {VALUE_OR, .options = LOGIC | NOT_SECOND},
    [STEM_OR3] = {VALUE_OR, VALUE_OR},
    [STEM_XOR3] = {VALUE_XOR, VALUE_XOR},
    [STEM_AND_OR] = {VALUE_AND, VALUE_OR},
    [STEM_XOR_ADD] = {VALUE_XOR, VALUE_ADD},
    [STEM_BITOP2] = {.special = bit_operation},
    [STEM_BITOP3] = {.special = bit_operation},
    [STEM_LSHL] = {VALUE_SHIFT_LEFT, .options = SHIFT, shift},
    [STEM_LSHR] = {VALUE_SHIFT_RIGHT, .options = SHIFT, shift},
    [STEM_ASHR] = {VALUE_SHIFT_RIGHT_SIGNED, .options = SHIFT, shift},
    [STEM_LSHLREV] = {VALUE_SHIFT_LEFT, .options = SHIFT | REVERSED, shift},
    [STEM_LSHRREV] = {VALUE_SHIFT_RIGHT, .options = SHIFT | REVERSED, shift},
    [STEM_ASHRREV] = {VALUE_SHIFT_RIGHT_SIGNED, .options = SHIFT | REVERSED, shift},
    [STEM_LSHL_ADD] = {VALUE_SHIFT_LEFT, VALUE_ADD},
    [STEM_ADD_LSHL] = {VALUE_ADD, VALUE_SHIFT_LEFT},
    [STEM_LSHL_OR] = {VALUE_SHIFT_LEFT, VALUE_OR},
    [STEM_LSHL1_ADD] = {.special = shift_and_add},
    [STEM_LSHL2_ADD] = {.special = shift_and_add},
    [STEM_LSHL3_ADD] = {.special = shift_and_add},
    [STEM_LSHL4_ADD] = {.special = shift_and_add},
    [STEM_ALIGNBIT] = {.special = align_bits},
    [STEM_BFE] = {.options = TESTS_RESULT, extract_field},
    [STEM_BFI] = {.special = insert_field},
    [STEM_BFM] = {.special = make_mask},
    [STEM_BITSET0] = {.special = set_bit},
    [STEM_BITSET1] = {.special = set_bit},
    [STEM_PACK_LL] = {.special = pack},
    [STEM_PACK_LH] = {.special = pack},
    [STEM_PACK_HL] = {.special = pack},
    [STEM_PACK_HH] = {.special = pack},
    [STEM_PERM] = {.special = permute_bytes},
    [STEM_MBCNT_LO] = {.special = count_lanes},
    [STEM_MBCNT_HI] = {.special = count_lanes},
    [STEM_CMP] = {.special = no_result},
    [STEM_CMPX] = {.special = no_result},
    [STEM_CMPK] = {.options = SHORT_CONSTANT, no_result},
    [STEM_BITCMP0] = {.special = no_result},
    [STEM_BITCMP1] = {.special = no_result},
};
/* clang-format on */

static const struct arithmetic_row *row_of(const struct opcode *opcode)
{
    bool updates_exec = opcode->stem == STEM_SAVEEXEC || opcode->stem == STEM_WREXEC;
    return &rows[updates_exec ? opcode->operation : opcode->stem];
}

bool arithmetic_is_known(const struct opcode *opcode)
{
    const struct arithmetic_row *row = row_of(opcode);
    bool is_integer =
        !type_is_float(opcode->type) && !type_is_float(opcode->source_type) && type_bits(opcode->type) >= 32;
    bool is_compare = row->special == no_result;
    return (row->first || row->special) && !(opcode->traits & OPCODE_PACKED) &&
           (is_integer ||
            (is_compare && (opcode->type == F32 || opcode->type == U16 || opcode->type == I16)));
}

const struct value *arithmetic_result(const struct arithmetic *on, unsigned word)
{
    const struct arithmetic_row *row = row_of(on->opcode);
    /* Sums and products have the same low word in 64 bits. A vector shift there may be by 4 at most. */
    bool keeps_low_word =
        on->opcode->stem == STEM_MUL || on->opcode->stem == STEM_MAD ||
        (on->opcode->stem == STEM_LSHL_ADD && numbers_most(on->sources[1][0]->numbers) <= 4);
    if (is_wide(on) && !(row->options & (WIDE | BY_WORD)) && !(word == 0 && keeps_low_word))
        return NULL;
    if (row->special)
        return row->special(on, word);
    const struct value *result = apply(on, row->first, source(on, 0, word), source(on, 1, word));
    if (row->then)
        result = apply(on, row->then, result, source(on, 2, word));
    return row->options & NOT_RESULT ? inverted(on, result) : result;
}

const struct value *arithmetic_is_zero(struct value_store *store, const struct value *const words[2])
{
    return value_binary(store, VALUE_AND, value_within(store, words[0], 0, 0),
                        value_within(store, words[1], 0, 0));
}

/* Whether source `left` is less than the other. */
static const struct value *is_less(const struct arithmetic *on, unsigned left)
{
    unsigned top = is_wide(on);
    const struct value *a = source(on, left, top), *b = source(on, !left, top);
    const struct value *less = apply(on, VALUE_LESS, ordered(on, a), ordered(on, b));
    if (!top)
        return less;
    return value_select(on->store, value_equal(on->store, a, b),
                        apply(on, VALUE_LESS, source(on, left, 0), source(on, !left, 0)), less);
}

static const struct value *compare(const struct arithmetic *on)
{
    unsigned relation = on->opcode->relation;
    unsigned all = RELATION_LESS | RELATION_EQUAL | RELATION_GREATER |
                   (on->opcode->type == F32 ? RELATION_UNORDERED : 0);
    /* Of a relation and its opposite, the one with fewer outcomes is kept. */
    bool is_negated =
        on->opcode->type == F32 ? relation & RELATION_UNORDERED : __builtin_popcount(relation & all) > 1;
    relation = (is_negated ? ~relation : relation) & all;
    const struct value *test = constant(on, 0);
    if (on->opcode->type == F32)
        test =
            value_operation(on->store, VALUE_FLOAT_TEST, relation, source(on, 0, 0), source(on, 1, 0), NULL);
    else if (relation == RELATION_EQUAL)
        test =
            apply(on, VALUE_AND, value_equal(on->store, source(on, 0, 0), source(on, 1, 0)),
                  is_wide(on) ? value_equal(on->store, source(on, 0, 1), source(on, 1, 1)) : constant(on, 1));
    else if (relation)
        test = is_less(on, relation == RELATION_GREATER);
    return is_negated ? value_not(on->store, test) : test;
}

static const struct value *test_bit(const struct arithmetic *on)
{
    const struct value *at = source(on, 1, 0);
    if (is_wide(on) && !value_is_constant(at))
        return NULL;
    const struct value *word = source(on, 0, is_wide(on) && (at->number & 32));
    const struct value *is_clear = value_within(
        on->store, apply(on, VALUE_AND, word, apply(on, VALUE_SHIFT_LEFT, constant(on, 1), at)), 0, 0);
    return on->opcode->stem == STEM_BITCMP0 ? is_clear : value_not(on->store, is_clear);
}

static const struct value *carry_out(const struct arithmetic *on, bool adds)
{
    if (is_signed(on) || is_wide(on))
        return NULL;
    const struct value *a = source(on, 0, 0), *b = source(on, 1, 0);
    const struct value *first = adds ? carry_of(on, a, b) : apply(on, VALUE_LESS, a, b);
    const struct value *at_edge = value_equal(on->store, adds ? inverted(on, a) : a, b);
    return apply(on, VALUE_OR, first, apply(on, VALUE_AND, at_edge, carry_in(on)));
}

const struct value *arithmetic_flag(const struct arithmetic *on)
{
    const struct arithmetic_row *row = row_of(on->opcode);
    if (on->opcode->stem == STEM_BITCMP0 || on->opcode->stem == STEM_BITCMP1)
        return test_bit(on);
    if (row->special == no_result)
        return compare(on);
    if (row->special == add || row->special == subtract)
        return carry_out(on, row->special == add);
    if (!(row->options & TESTS_RESULT))
        return NULL;
    const struct value *words[2] = {arithmetic_result(on, 0),
                                    is_wide(on) ? arithmetic_result(on, 1) : constant(on, 0)};
    return words[0] && words[1] ? value_not(on->store, arithmetic_is_zero(on->store, words)) : NULL;
}
