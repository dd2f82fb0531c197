/* What an arithmetic instruction computes in one lane. Formulas know nothing of registers, modifiers or
 * rounding: they see integers extended to 64 bits, or doubles, and their result is narrowed afterwards. */
#pragma once

#include "sim/exec/number.h"
#include "sim/exec/wave.h"

#include <math.h>

enum { MAX_SOURCES = 3 };

struct integers {
    uint64_t a, b, c;
    unsigned bits; /* These two describe the mnemonic's last type. */
    bool is_signed;
    uint8_t parameter;
    bool flag; /* A second result: a carry, SCC, or the outcome of a comparison. */
};

/* A double holds the exact sum or product of narrower floats closely enough to be rounded once more. */
struct reals {
    double a, b, c;
    enum type type; /* The mnemonic's last. */
    uint8_t parameter;
    bool flag;
    bool flushes; /* MODE asks for denormal sources to be flushed, which KEEPS_INPUT leaves to the formula. */
};

/* a * b + c for floats narrower than doubles, close enough to be rounded again: where the sum is inexact its
 * last bit is odd, so it never looks like a tie. */
static inline double fused_narrow(double a, double b, double c)
{
    double product = a * b, sum = product + c;
    double lost = fabs(product) > fabs(c) ? c - (sum - product) : product - (sum - c);
    uint64_t bits = double_bits(sum), beyond = (double_bits(lost) ^ bits) >> 63;
    return isnan(product) ? product : fabs(lost) > 0 ? double_from_bits((bits - beyond) | 1) : sum;
}

static inline double quieted(double nan)
{
    return double_from_bits(double_bits(nan) | UINT64_C(1) << (DOUBLE_MANTISSA - 1));
}

/* The NaN that the hardware gives, where a formula gave `computed`. */
static inline double nan_from(const struct reals *in, double computed)
{
    bool passes_c = isnan(in->c) && double_bits(quieted(in->c)) == double_bits(quieted(computed));
    return quieted(isnan(in->a) ? in->a : isnan(in->b) ? in->b : passes_c ? in->c : default_nan());
}

static inline double flush_denormal(enum type type, double value)
{
    return fabs(value) < type_least_normal(type) ? copysign(0, value) : value;
}

typedef uint64_t integer_formula(struct integers *in);
typedef double real_formula(struct reals *in);

/* A formula applied to 32 lanes of 32 bits in a loop that the compiler vectorises. Returns the flags or, if
 * the result is a float, the lanes with a NaN. Only the commonest instructions have one. */
struct word_sources {
    const uint32_t *source[MAX_SOURCES];
    bool is_signed;
    uint8_t parameter;
};

typedef uint32_t shortcut(uint32_t *restrict result, const struct word_sources *in);

/* The same for an unsigned result of 64 bits. Narrower sources have zeros for their upper words. */
struct wide_sources {
    const uint32_t *low[MAX_SOURCES], *high[MAX_SOURCES];
};

typedef uint32_t wide_shortcut(uint32_t *restrict low, uint32_t *restrict high,
                               const struct wide_sources *in);

/* A formula applied to the first `count` lanes of any type, in a loop that it is inlined in. `model` has all
 * but the sources. The first returns the flags. */
typedef uint64_t integer_batch(uint64_t *restrict values, uint64_t (*restrict sources)[MAX_LANES],
                               const struct integers *model, unsigned count);
typedef void real_batch(double *restrict values, double (*restrict sources)[MAX_LANES],
                        const struct reals *model, unsigned count);

/* What an operand may be besides a fixed enum type. */
enum role {
    FIRST = TYPE_COUNT, /* The first type in the mnemonic. */
    LAST,
    AMOUNT,    /* A shift or an exponent: 16 bits beside a 16-bit type, otherwise 32. */
    OLD,       /* The destination, read. */
    CONDITION, /* SCC, or the lane's bit of the mask operand or else of VCC. */
    LANE,
};

enum formula_trait {
    SETS_FLAG = 1 << 0, /* `flag` goes to SCC, or to a vector instruction's mask operand if it has one. */
    SCC_IF_NONZERO = 1 << 1, /* In its scalar form. */
    REVERSED = 1 << 2,       /* The first two sources change places. */
    SATURATES = 1 << 3,      /* As if it had `clamp`. */
    AT_BYTE = 1 << 4,        /* The source starts at the byte that `parameter` names. */
    READS_VCC = 1 << 5,      /* `flag` starts as the lane's bit of VCC. */
    CHOOSES_NAN = 1 << 6,    /* Other formulas' NaN is replaced by their first NaN source, or the default. */
    /* Where it departs from MODE. */
    TRUNCATES = 1 << 7,      /* Rounds towards zero. */
    APPROXIMATE = 1 << 8,    /* Rounds to nearest. */
    ROUNDS_INTEGER = 1 << 9, /* Follows the f32 rounding mode although its result is an integer. */
    FLUSHES = 1 << 10,       /* Flushes f32 denormals. */
    KEEPS_INPUT = 1 << 11,   /* Keeps denormals in its sources, */
    KEEPS_OUTPUT = 1 << 12,  /* or in its result. */
    /* How it is spread over the operands, if not once over all of them. */
    JOINS = 1 << 13,  /* Once for each of two sources, giving adjacent fields of the result. */
    SPLITS = 1 << 14, /* Once for each of two adjacent fields of the source. */
    MIXED = 1 << 15,  /* op_sel_hi makes a source f16. `parameter` is the result's first byte. */
    DOT = 1 << 16, /* The sum of `c` and the products of all fields of `a` and `b`. There is no function. */
    RECTIFIES = 1 << 17, /* On gfx1250, `clamp` makes a negative result 0. */
    CLAMPS_ITSELF =
        1 << 18, /* A 64-bit result cannot be saturated later, so `parameter` stands for `clamp`. */
};

/* The parameter of the minima and maxima: what the first step takes, what the second, and whether a NaN
 * wins over a number. */
enum { LEAST = 0, MOST = 1, THEN_LEAST = 0, THEN_MOST = 2, NAN_WINS = 4 };

struct formula {
    const char *key;              /* For opcode_matches. The first row that matches is taken. */
    uint8_t result;               /* enum type or enum role; NO_TYPE if there is only the flag. */
    uint8_t sources[MAX_SOURCES]; /* The same. */
    uint32_t traits;
    uint8_t parameter;        /* A comparison takes its opcode's relation instead. */
    integer_formula *integer; /* Sees the bits of a float. */
    real_formula *real;
    shortcut *shortcut;
    wide_shortcut *wide;
    integer_batch *integers;
    real_batch *reals; /* Only for a formula that has no use for `flag`. */
};

/* Each ends with an empty row. */
extern const struct formula integer_formulas[], bit_formulas[], atomic_formulas[];
extern const struct formula real_formulas[], conversion_formulas[], division_formulas[];

extern const struct formula *const move_formula;

/* NULL if there is none. */
const struct formula *formula_find(const struct opcode *opcode);
