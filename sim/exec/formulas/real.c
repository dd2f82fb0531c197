/* Floating-point arithmetic and comparisons. */
#include "sim/exec/formulas/single.h"
#include "sim/exec/formulas/wordwise.h"

#include <float.h>
#include <math.h>

static inline double add(struct reals *in)
{
    return in->a + in->b;
}

static inline double subtract(struct reals *in)
{
    return in->a - in->b;
}

static inline double multiply(struct reals *in)
{
    return in->a * in->b;
}

/* The mixed forms round to f32 first, whatever their result is. */
static double fused_single(struct reals *in)
{
    return (float)fused_narrow(in->a, in->b, in->c);
}

/* An invalid product wins over a NaN in `c`. */
static inline double fused(struct reals *in)
{
    if (in->type != F64)
        return fused_narrow(in->a, in->b, in->c);
    return isnan(in->a * in->b) ? default_nan() : fma(in->a, in->b, in->c);
}

/* The product of two f16 is exact in a double. */
static inline double fused_half(struct reals *in)
{
    double product = in->a * in->b;
    return isnan(product) ? product : product + in->c;
}

/* Zero times anything is zero, even infinity or NaN. */
static double multiply_dx9(struct reals *in)
{
    return in->a == 0 || in->b == 0 ? 0 : multiply(in);
}

static double fused_dx9(struct reals *in)
{
    return in->a == 0 || in->b == 0 ? 0 + in->c : fused(in);
}

static double multiply_for_lighting(struct reals *in)
{
    return in->b > -FLT_MAX && in->c > 0 ? multiply_dx9(in) : -FLT_MAX;
}

/* Written as selections, so that it is vectorised. */
static inline double extreme(double a, double b, bool maximum, bool nan_wins)
{
    uint64_t x = double_bits(a), y = double_bits(b);
    /* Equal numbers differ at most in the sign of zero. */
    double tie = double_from_bits(maximum ? x & y : x | y);
    double ordered = a < b ? (maximum ? b : a) : a > b ? (maximum ? a : b) : a == b ? tie : a + b;
    double number = isnan(a) ? (isnan(b) ? ordered : b) : isnan(b) ? a : ordered;
    return nan_wins ? ordered : number;
}

static inline double extreme2(struct reals *in)
{
    return extreme(in->a, in->b, in->parameter & MOST, in->parameter & NAN_WINS);
}

static inline double extreme3(struct reals *in)
{
    return extreme(extreme2(in), in->c, in->parameter & THEN_MOST, in->parameter & NAN_WINS);
}

static double median(struct reals *in)
{
    if (isnan(in->a) || isnan(in->b) || isnan(in->c))
        return extreme(extreme(in->a, in->b, false, false), in->c, false, false);
    double lesser = extreme(in->a, in->b, false, false), greater = extreme(in->a, in->b, true, false);
    return extreme(lesser, extreme(greater, in->c, false, false), true, false);
}

static double compare(struct reals *in)
{
    unsigned relation = in->a < in->b    ? RELATION_LESS
                        : in->a > in->b  ? RELATION_GREATER
                        : in->a == in->b ? RELATION_EQUAL
                                         : RELATION_UNORDERED;
    in->flag = relation & in->parameter;
    return 0;
}

/* The bits of `b` stand for signalling and quiet NaN, and then for the classes from -infinity upwards. */
static uint64_t test_class(struct integers *in)
{
    enum { SIGNALLING, QUIET, NEGATIVE_ZERO = 5, POSITIVE_ZERO };
    unsigned mantissa_bits = type_mantissa_bits(in->bits == 16 ? F16 : in->bits == 32 ? F32 : F64);
    uint64_t magnitude = in->a & low_bits(in->bits - 1);
    uint64_t infinity = low_bits(in->bits - 1) & ~low_bits(mantissa_bits);
    unsigned from_zero = (magnitude > 0) + (magnitude > low_bits(mantissa_bits)) + (magnitude == infinity);
    unsigned class = in->a != magnitude ? NEGATIVE_ZERO - from_zero : POSITIVE_ZERO + from_zero;
    if (magnitude > infinity)
        class = magnitude >> (mantissa_bits - 1) & 1 ? QUIET : SIGNALLING;
    in->flag = in->b >> class & 1;
    return 0;
}

/* In f16, what a zero gives counts as an overflow, which FP16_OVFL makes finite. */
static inline double past_pole(const struct reals *in, double value)
{
    return in->a == 0 && in->type == F16 ? copysign(FLT_MAX, value) : value;
}

static inline double reciprocal(struct reals *in)
{
    return past_pole(in, 1 / in->a);
}

static double square_root(struct reals *in)
{
    return sqrt(in->a);
}

static double reciprocal_root(struct reals *in)
{
    return past_pole(in, 1 / sqrt(in->a));
}

/* A finite power that is too large stays finite, for FP16_OVFL. */
static double exponential(struct reals *in)
{
    return exp2(isfinite(in->a) ? fmin(in->a, FLT_MAX_EXP) : in->a);
}

static double hyperbolic_tangent(struct reals *in)
{
    return tanh(in->a);
}

static double logarithm(struct reals *in)
{
    return past_pole(in, log2(in->a));
}

/* Angles are in whole turns. They are folded into the first quarter, so that the zeros are exact. */
static double sine(struct reals *in)
{
    double turns = in->a == 0 ? in->a : in->a - roundeven(in->a);
    return sin(2 * M_PI * (fabs(turns) > 0.25 ? copysign(0.5, turns) - turns : turns));
}

static double cosine(struct reals *in)
{
    return sin(2 * M_PI * (0.25 - fabs(in->a - roundeven(in->a))));
}

enum cube_part { CUBE_FACE, CUBE_S, CUBE_T, CUBE_MAJOR };
enum { CUBE_TRAITS = KEEPS_INPUT | KEEPS_OUTPUT | CHOOSES_NAN };

/* The cube map face that the direction (a, b, c) points at, and the coordinates on it. Denormals count as
 * zero, but are copied as they are. Adding zero gives a zero its sign. */
static double cube(struct reals *in)
{
    double x = flush_denormal(F32, in->a), y = flush_denormal(F32, in->b), z = flush_denormal(F32, in->c);
    if (fabs(z) >= fabs(x) && fabs(z) >= fabs(y))
        return (const double[]){4 + (z < 0), z < 0 ? -in->a : in->a, -in->b, 2 * z + 0}[in->parameter];
    if (fabs(y) >= fabs(x))
        return (const double[]){2 + (y < 0), in->a, y < 0 ? -in->c : in->c, 2 * y + 0}[in->parameter];
    return (const double[]){x < 0, x < 0 ? in->c : -in->c, -in->b, 2 * x + 0}[in->parameter];
}

REAL_BATCH(add)
REAL_BATCH(subtract)
REAL_BATCH(multiply)
REAL_BATCH(fused)
REAL_BATCH(fused_half)
REAL_BATCH(extreme2)
REAL_BATCH(extreme3)
REAL_BATCH(reciprocal)

const struct formula real_formulas[] = {
    {"add", FIRST, {LAST, LAST}, BATCHED_REAL(add), .shortcut = single_add},
    {"sub", FIRST, {LAST, LAST}, BATCHED_REAL(subtract), .shortcut = single_subtract},
    {"subrev", FIRST, {LAST, LAST}, REVERSED, BATCHED_REAL(subtract), .shortcut = single_subtract},
    {"mul", FIRST, {LAST, LAST}, BATCHED_REAL(multiply), .shortcut = single_multiply},
    {"v_pk_fma_f16", FIRST, {LAST, LAST, LAST}, BATCHED_REAL(fused_half)},
    {"v_pk_fmac_f16", FIRST, {LAST, LAST, OLD}, BATCHED_REAL(fused_half)},
    {"fma", FIRST, {LAST, LAST, LAST}, BATCHED_REAL(fused), .shortcut = single_fused},
    {"fmac", FIRST, {LAST, LAST, OLD}, BATCHED_REAL(fused), .shortcut = single_fused},
    {"fmaak", FIRST, {LAST, LAST, LAST}, BATCHED_REAL(fused), .shortcut = single_fused},
    {"fmamk", FIRST, {LAST, LAST, LAST}, BATCHED_REAL(fused), .shortcut = single_fused},
    {"fma_mix", F32, {F32, F32, F32}, MIXED, BATCHED_REAL(fused)},
    {"fma_mixlo", FIRST, {F32, F32, F32}, MIXED, 0, .real = fused_single},
    {"fma_mixhi", FIRST, {F32, F32, F32}, MIXED, 2, .real = fused_single},
    {"mul_dx9_zero", FIRST, {LAST, LAST}, .real = multiply_dx9},
    {"fma_dx9_zero", FIRST, {LAST, LAST, LAST}, FLUSHES, .real = fused_dx9},
    {"mullit", FIRST, {LAST, LAST, LAST}, .real = multiply_for_lighting},
    {"dot2", FIRST, {LAST, LAST, FIRST}, DOT},
    {"dot2acc", FIRST, {LAST, LAST, OLD}, DOT},
    {"dot4", FIRST, {LAST, LAST, FIRST}, DOT},

    {"min_num", FIRST, {LAST, LAST}, KEEPS_OUTPUT, LEAST, BATCHED_REAL(extreme2), .shortcut = single_extreme},
    {"max_num", FIRST, {LAST, LAST}, KEEPS_OUTPUT, MOST, BATCHED_REAL(extreme2), .shortcut = single_extreme},
    {"minimum",
     FIRST,
     {LAST, LAST},
     KEEPS_OUTPUT,
     LEAST | NAN_WINS,
     BATCHED_REAL(extreme2),
     .shortcut = single_extreme},
    {"maximum",
     FIRST,
     {LAST, LAST},
     KEEPS_OUTPUT,
     MOST | NAN_WINS,
     BATCHED_REAL(extreme2),
     .shortcut = single_extreme},
    {"min3_num", FIRST, {LAST, LAST, LAST}, KEEPS_OUTPUT, LEAST | THEN_LEAST, BATCHED_REAL(extreme3)},
    {"max3_num", FIRST, {LAST, LAST, LAST}, KEEPS_OUTPUT, MOST | THEN_MOST, BATCHED_REAL(extreme3)},
    {"minmax_num", FIRST, {LAST, LAST, LAST}, KEEPS_OUTPUT, LEAST | THEN_MOST, BATCHED_REAL(extreme3)},
    {"maxmin_num", FIRST, {LAST, LAST, LAST}, KEEPS_OUTPUT, MOST | THEN_LEAST, BATCHED_REAL(extreme3)},
    {"minimum3",
     FIRST,
     {LAST, LAST, LAST},
     KEEPS_OUTPUT,
     LEAST | THEN_LEAST | NAN_WINS,
     BATCHED_REAL(extreme3)},
    {"maximum3",
     FIRST,
     {LAST, LAST, LAST},
     KEEPS_OUTPUT,
     MOST | THEN_MOST | NAN_WINS,
     BATCHED_REAL(extreme3)},
    {"minimummaximum",
     FIRST,
     {LAST, LAST, LAST},
     KEEPS_OUTPUT,
     LEAST | THEN_MOST | NAN_WINS,
     BATCHED_REAL(extreme3)},
    {"maximumminimum",
     FIRST,
     {LAST, LAST, LAST},
     KEEPS_OUTPUT,
     MOST | THEN_LEAST | NAN_WINS,
     BATCHED_REAL(extreme3)},
    {"med3_num", FIRST, {LAST, LAST, LAST}, KEEPS_OUTPUT, .real = median},

    {"cmp", NO_TYPE, {LAST, LAST}, SETS_FLAG, .real = compare, .shortcut = single_compare},
    {"cmpx", NO_TYPE, {LAST, LAST}, SETS_FLAG, .real = compare, .shortcut = single_compare},
    {"cmp_class", NO_TYPE, {LAST, AMOUNT}, SETS_FLAG, .integer = test_class},
    {"cmpx_class", NO_TYPE, {LAST, AMOUNT}, SETS_FLAG, .integer = test_class},

    {"rcp", FIRST, {LAST}, APPROXIMATE | FLUSHES, BATCHED_REAL(reciprocal)},
    {"rcp_iflag", FIRST, {LAST}, APPROXIMATE | FLUSHES, BATCHED_REAL(reciprocal)},
    {"sqrt", FIRST, {LAST}, APPROXIMATE | FLUSHES, .real = square_root},
    {"rsq", FIRST, {LAST}, APPROXIMATE | FLUSHES, .real = reciprocal_root},
    {"exp", FIRST, {LAST}, APPROXIMATE | FLUSHES, .real = exponential},
    {"log", FIRST, {LAST}, APPROXIMATE | FLUSHES, .real = logarithm},
    {"tanh", FIRST, {LAST}, APPROXIMATE, .real = hyperbolic_tangent},
    {"sin", FIRST, {LAST}, APPROXIMATE, .real = sine},
    {"cos", FIRST, {LAST}, APPROXIMATE, .real = cosine},

    {"cubeid", FIRST, {LAST, LAST, LAST}, CUBE_TRAITS, CUBE_FACE, .real = cube},
    {"cubesc", FIRST, {LAST, LAST, LAST}, CUBE_TRAITS, CUBE_S, .real = cube},
    {"cubetc", FIRST, {LAST, LAST, LAST}, CUBE_TRAITS, CUBE_T, .real = cube},
    {"cubema", FIRST, {LAST, LAST, LAST}, CUBE_TRAITS, CUBE_MAJOR, .real = cube},
    {0},
};
