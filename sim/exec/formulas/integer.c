/* Integer arithmetic, comparisons and moves. */
#include "sim/exec/formulas/wordwise.h"

static inline uint64_t copy(struct integers *in)
{
    return in->a;
}

static inline uint64_t choose(struct integers *in)
{
    return in->c ? in->b : in->a;
}

static inline uint64_t add(struct integers *in)
{
    return in->a + in->b;
}

static inline uint64_t add3(struct integers *in)
{
    return in->a + in->b + in->c;
}

static inline uint64_t subtract(struct integers *in)
{
    return in->a - in->b;
}

/* The flag is a carry, a borrow or a signed overflow, according to the type. It is found from the top bits,
 * so that it vectorises in lanes of 32 bits. */
static inline uint64_t add_carry(struct integers *in)
{
    uint32_t a = in->a, b = in->b, sum = a + b + (uint32_t)in->c;
    in->flag = (in->is_signed ? (a ^ sum) & (b ^ sum) : (a & b) | ((a | b) & ~sum)) >> 31;
    return in->a + in->b + in->c;
}

static inline uint64_t subtract_borrow(struct integers *in)
{
    uint32_t a = in->a, b = in->b, difference = a - b - (uint32_t)in->c;
    in->flag = (in->is_signed ? (a ^ b) & (a ^ difference) : (~a & b) | ((~a | b) & difference)) >> 31;
    return in->a - in->b - in->c;
}

static uint64_t scale_add(struct integers *in)
{
    uint64_t sum = (in->a << in->parameter) + in->b;
    in->flag = sum >> 32;
    return sum;
}

static inline uint64_t multiply(struct integers *in)
{
    return in->a * in->b;
}

static inline uint64_t multiply_high(struct integers *in)
{
    return in->a * in->b >> 32;
}

static inline uint64_t multiply_add(struct integers *in)
{
    return in->a * in->b + in->c;
}

static inline uint64_t add_wide(struct integers *in)
{
    return in->parameter && in->a > ~in->b ? UINT64_MAX : in->a + in->b;
}

static inline uint64_t subtract_wide(struct integers *in)
{
    return in->parameter && in->a < in->b ? 0 : in->a - in->b;
}

/* The flag is bit 64 of the sum. */
static inline uint64_t multiply_add_wide(struct integers *in)
{
    uint64_t product = in->a * in->b, sum = product + in->c;
    in->flag = (sum < product) ^ (in->is_signed && (product ^ in->c) >> 63);
    if (in->parameter && in->flag != (in->is_signed && sum >> 63))
        return in->is_signed ? (uint64_t)INT64_MAX + in->flag : UINT64_MAX;
    return sum;
}

static inline bool is_less(const struct integers *in, uint64_t a, uint64_t b)
{
    if (in->bits <= 32)
        return in->is_signed ? (int32_t)a < (int32_t)b : (uint32_t)a < (uint32_t)b;
    return in->is_signed ? (int64_t)a < (int64_t)b : a < b;
}

static inline uint64_t lesser(const struct integers *in, uint64_t a, uint64_t b)
{
    return is_less(in, a, b) ? a : b;
}

static inline uint64_t greater(const struct integers *in, uint64_t a, uint64_t b)
{
    return is_less(in, a, b) ? b : a;
}

static inline uint64_t minimum(struct integers *in)
{
    in->flag = is_less(in, in->a, in->b);
    return lesser(in, in->a, in->b);
}

static inline uint64_t maximum(struct integers *in)
{
    in->flag = !is_less(in, in->a, in->b);
    return greater(in, in->a, in->b);
}

static uint64_t minimum3(struct integers *in)
{
    return lesser(in, minimum(in), in->c);
}

static uint64_t maximum3(struct integers *in)
{
    return greater(in, maximum(in), in->c);
}

static uint64_t min_then_max(struct integers *in)
{
    return greater(in, minimum(in), in->c);
}

static uint64_t max_then_min(struct integers *in)
{
    return lesser(in, maximum(in), in->c);
}

static uint64_t saturated_sum(const struct integers *in)
{
    uint64_t sum = in->a + in->b, most = low_bits(in->bits - in->is_signed);
    return (uint64_t)CLAMP((int64_t)sum, in->is_signed ? (int64_t)~most : 0, (int64_t)most);
}

static uint64_t add_then_min(struct integers *in)
{
    return lesser(in, saturated_sum(in), in->c);
}

static uint64_t add_then_max(struct integers *in)
{
    return greater(in, saturated_sum(in), in->c);
}

/* The parameter is the type of the two bytes. */
static uint64_t shift_into_bytes(struct integers *in)
{
    uint8_t low = type_saturate(in->parameter, (int64_t)in->a >> in->c % 32);
    return low | (uint64_t)type_saturate(in->parameter, (int64_t)in->b >> in->c % 32) << 8;
}

/* The parameter is the type of the four nibbles. */
static uint64_t saturate_nibbles(struct integers *in)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++)
        result |=
            (type_saturate(in->parameter, (int64_t)type_extend(in->is_signed ? I8 : U8, in->a >> 8 * i)) & 15)
            << 4 * i;
    return result;
}

static uint64_t median(struct integers *in)
{
    return greater(in, lesser(in, in->a, in->b), max_then_min(in));
}

/* The difference wraps before its sign is taken. */
static uint64_t absolute_difference(struct integers *in)
{
    uint64_t difference = sign_extend(in->a - in->b, 32);
    return difference >> 63 ? -difference : difference;
}

static inline uint64_t compare(struct integers *in)
{
    unsigned relation = is_less(in, in->a, in->b)   ? RELATION_LESS
                        : is_less(in, in->b, in->a) ? RELATION_GREATER
                                                    : RELATION_EQUAL;
    in->flag = relation & in->parameter;
    return 0;
}

/* Over the fields of a word. A masked sum skips the fields in which `b` is zero. */
static uint64_t sum_differences(uint64_t a, uint64_t b, unsigned width, bool masked)
{
    uint64_t sum = 0;
    for (unsigned shift = 0; shift < 32; shift += width) {
        uint64_t x = a >> shift & low_bits(width), y = b >> shift & low_bits(width);
        if (y || !masked)
            sum += x > y ? x - y : y - x;
    }
    return sum;
}

static uint64_t sad(struct integers *in)
{
    return sum_differences(in->a, in->b, in->bits, in->parameter) + in->c;
}

static uint64_t sad_high(struct integers *in)
{
    return (sum_differences(in->a, in->b, 8, false) << 16) + in->c;
}

static uint64_t quad_sad(struct integers *in)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++) {
        uint64_t sum = sum_differences(in->a >> 8 * i, in->b, 8, in->parameter) + (in->c >> 16 * i);
        result |= (sum & UINT16_MAX) << 16 * i;
    }
    return result;
}

static uint64_t average_bytes(struct integers *in)
{
    uint64_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += 8)
        result |= ((in->a >> shift & 255) + (in->b >> shift & 255) + (in->c >> shift & 1)) / 2 << shift;
    return result;
}

WORDWISE(copy)
WORDWISE(choose)
WORDWISE(add)
WORDWISE(add3)
WORDWISE(subtract)
WORDWISE(add_carry)
WORDWISE(subtract_borrow)
WORDWISE(multiply)
WORDWISE(multiply_high)
WORDWISE(multiply_add)
WORDWISE(minimum)
WORDWISE(maximum)
WORDWISE(compare)
INTEGER_BATCH(add_wide)
INTEGER_BATCH(subtract_wide)
INTEGER_BATCH(multiply_add_wide)
WIDE(add_wide)

/* Its factors have 32 bits, which the compiler would not know. */
VECTORISED static uint32_t multiply_add_wide_pairs(uint32_t *restrict low, uint32_t *restrict high,
                                                   const struct wide_sources *in)
{
    const uint32_t *a = in->low[0], *b = in->low[1], *lower = in->low[2], *upper = in->high[2];
    uint32_t flags = 0;
    for (unsigned lane = 0; lane < 32; lane++) {
        uint32_t sum = a[lane] * b[lane] + lower[lane];
        uint32_t above = (uint32_t)((uint64_t)a[lane] * b[lane] >> 32) + (sum < lower[lane]);
        low[lane] = sum;
        high[lane] = above + upper[lane];
        flags |= lane_bits[lane] & -(uint32_t)(above + upper[lane] < above);
    }
    return flags;
}

const struct formula integer_formulas[] = {
    {"mov", FIRST, {LAST}, FAST(copy)},
    {"movk", FIRST, {I16}, .integer = copy},
    {"cndmask", FIRST, {LAST, LAST, CONDITION}, FAST(choose)},
    {"cselect", FIRST, {LAST, LAST, CONDITION}, REVERSED, .integer = choose},
    {"cmov", FIRST, {OLD, LAST, CONDITION}, .integer = choose},
    {"cmovk", FIRST, {OLD, I16, CONDITION}, .integer = choose},
    {"sext", FIRST, {LAST}, .integer = copy},
    {"cvt", FIRST, {LAST}, .integer = copy},
    {"cvt_pk", FIRST, {LAST}, JOINS | SATURATES, .integer = copy},
    {"sat_pk", FIRST, {LAST}, SPLITS | SATURATES, .integer = copy},
    {"v_sat_pk4_i4_i8", U16, {U32}, 0, I4, .integer = saturate_nibbles},
    {"v_sat_pk4_u4_u8", U16, {U32}, 0, U4, .integer = saturate_nibbles},
    {"v_ashr_pk_i8_i32", U16, {I32, I32, U32}, 0, I8, .integer = shift_into_bytes},
    {"v_ashr_pk_u8_i32", U16, {I32, I32, U32}, 0, U8, .integer = shift_into_bytes},

    {"v_add_nc_u64", U64, {U64, U64}, CLAMPS_ITSELF, BATCHED(add_wide), .wide = add_wide_pairs},
    {"v_sub_nc_u64", U64, {U64, U64}, CLAMPS_ITSELF, BATCHED(subtract_wide)},
    {"add", FIRST, {LAST, LAST}, FAST(add)},
    {"append", FIRST, {LAST, LAST}, .integer = add},
    {"add_nc", FIRST, {LAST, LAST}, FAST(add)},
    {"add3", FIRST, {LAST, LAST, LAST}, FAST(add3)},
    {"add_co", FIRST, {LAST, LAST}, SETS_FLAG, FAST(add_carry)},
    {"add_co_ci", FIRST, {LAST, LAST, CONDITION}, SETS_FLAG, FAST(add_carry)},
    {"addk_co", FIRST, {OLD, I16}, SETS_FLAG, .integer = add_carry},
    {"sub", FIRST, {LAST, LAST}, FAST(subtract)},
    {"consume", FIRST, {LAST, LAST}, .integer = subtract},
    {"sub_nc", FIRST, {LAST, LAST}, FAST(subtract)},
    {"subrev_nc", FIRST, {LAST, LAST}, REVERSED, FAST(subtract)},
    {"sub_co", FIRST, {LAST, LAST}, SETS_FLAG, FAST(subtract_borrow)},
    {"subrev_co", FIRST, {LAST, LAST}, SETS_FLAG | REVERSED, FAST(subtract_borrow)},
    {"sub_co_ci", FIRST, {LAST, LAST, CONDITION}, SETS_FLAG, FAST(subtract_borrow)},
    {"subrev_co_ci", FIRST, {LAST, LAST, CONDITION}, SETS_FLAG | REVERSED, FAST(subtract_borrow)},
    {"lshl1_add", FIRST, {LAST, LAST}, SETS_FLAG, 1, .integer = scale_add},
    {"lshl2_add", FIRST, {LAST, LAST}, SETS_FLAG, 2, .integer = scale_add},
    {"lshl3_add", FIRST, {LAST, LAST}, SETS_FLAG, 3, .integer = scale_add},
    {"lshl4_add", FIRST, {LAST, LAST}, SETS_FLAG, 4, .integer = scale_add},
    {"abs", FIRST, {LAST}, SCC_IF_NONZERO, .integer = absolute_difference},
    {"absdiff", FIRST, {LAST, LAST}, SCC_IF_NONZERO, .integer = absolute_difference},

    {"mul", FIRST, {LAST, LAST}, FAST(multiply)},
    {"mul_lo", FIRST, {LAST, LAST}, FAST(multiply)},
    {"mulk", FIRST, {OLD, I16}, .integer = multiply},
    {"mul_hi", FIRST, {LAST, LAST}, FAST(multiply_high)},
    {"mad", FIRST, {LAST, LAST, FIRST}, FAST(multiply_add)},
    {"mad_co",
     FIRST,
     {LAST, LAST, FIRST},
     SETS_FLAG | CLAMPS_ITSELF,
     BATCHED(multiply_add_wide),
     .wide = multiply_add_wide_pairs},
    {"mad_nc",
     FIRST,
     {LAST, LAST, FIRST},
     CLAMPS_ITSELF,
     BATCHED(multiply_add_wide),
     .wide = multiply_add_wide_pairs},
    {"dot4", FIRST, {LAST, LAST, FIRST}, DOT},
    {"dot8", FIRST, {LAST, LAST, FIRST}, DOT},

    {"min", FIRST, {LAST, LAST}, SETS_FLAG, FAST(minimum)},
    {"max", FIRST, {LAST, LAST}, SETS_FLAG, FAST(maximum)},
    {"add_min", FIRST, {LAST, LAST, LAST}, RECTIFIES, .integer = add_then_min},
    {"add_max", FIRST, {LAST, LAST, LAST}, RECTIFIES, .integer = add_then_max},
    {"min3", FIRST, {LAST, LAST, LAST}, RECTIFIES, .integer = minimum3},
    {"max3", FIRST, {LAST, LAST, LAST}, RECTIFIES, .integer = maximum3},
    {"med3", FIRST, {LAST, LAST, LAST}, .integer = median},
    {"minmax", FIRST, {LAST, LAST, LAST}, .integer = min_then_max},
    {"maxmin", FIRST, {LAST, LAST, LAST}, .integer = max_then_min},

    {"cmp", NO_TYPE, {LAST, LAST}, SETS_FLAG, FAST(compare)},
    {"cmpx", NO_TYPE, {LAST, LAST}, SETS_FLAG, FAST(compare)},

    {"sad", U32, {U32, U32, U32}, .integer = sad},
    {"msad", U32, {U32, U32, U32}, 0, true, .integer = sad},
    {"sad_hi", U32, {U32, U32, U32}, .integer = sad_high},
    {"qsad_pk", U64, {U64, U32, U64}, .integer = quad_sad},
    {"mqsad_pk", U64, {U64, U32, U64}, 0, true, .integer = quad_sad},
    {"lerp", U32, {U32, U32, U32}, .integer = average_bytes},
    {0},
};

const struct formula *const move_formula = &integer_formulas[0];
