/* What an arithmetic instruction computes in one lane. Formulas know nothing of registers, modifiers or
 * rounding: they see integers extended to 64 bits, or doubles, and their result is narrowed afterwards. */
#pragma once

#include "sim/exec/number.h"
#include "sim/exec/wave.h"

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
};

typedef uint64_t integer_formula(struct integers *in);
typedef double real_formula(struct reals *in);

/* A formula applied to 32 lanes of 32 bits in a loop that the compiler vectorises. Returns the flags. Only
 * the commonest instructions have one. */
struct word_sources {
    const uint32_t *source[MAX_SOURCES];
    bool is_signed;
    uint8_t parameter;
};

typedef uint32_t shortcut(uint32_t *restrict result, const struct word_sources *in);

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
    SCC_IF_NONZERO = 1 << 1,  /* In its scalar form. */
    REVERSED = 1 << 2,        /* The first two sources change places. */
    SATURATES = 1 << 3,       /* As if it had `clamp`. */
    TRUNCATES = 1 << 4,       /* Rounds towards zero whatever MODE says. */
    APPROXIMATE = 1 << 5,     /* Flushes f32 denormals whatever MODE says. */
    KEEPS_DENORMALS = 1 << 6, /* In its sources. */
    AT_BYTE = 1 << 7,         /* The source starts at the byte that `parameter` names. */
    READS_VCC = 1 << 8,       /* `flag` starts as the lane's bit of VCC. */
    /* How it is spread over the operands, if not once over all of them. */
    JOINS = 1 << 9,   /* Once for each of two sources, giving adjacent fields of the result. */
    SPLITS = 1 << 10, /* Once for each of two adjacent fields of the source. */
    MIXED = 1 << 11,  /* op_sel_hi makes a source f16. `parameter` is the result's first byte. */
    DOT = 1 << 12, /* The sum of `c` and the products of all fields of `a` and `b`. There is no function. */
};

/* The parameter of the minima and maxima: what the first step takes, what the second, and whether a NaN
 * wins over a number. */
enum { LEAST = 0, MOST = 1, THEN_LEAST = 0, THEN_MOST = 2, NAN_WINS = 4 };

struct formula {
    const char *key;              /* For opcode_matches. The first row that matches is taken. */
    uint8_t result;               /* enum type or enum role; NO_TYPE if there is only the flag. */
    uint8_t sources[MAX_SOURCES]; /* The same. */
    uint16_t traits;
    uint8_t parameter;        /* A comparison takes its opcode's relation instead. */
    integer_formula *integer; /* Sees the bits of a float. */
    real_formula *real;
    shortcut *shortcut;
    integer_batch *integers;
    real_batch *reals; /* Only for a formula that has no use for `flag`. */
};

/* Each ends with an empty row. */
extern const struct formula integer_formulas[], bit_formulas[], atomic_formulas[];
extern const struct formula real_formulas[], conversion_formulas[], division_formulas[];

extern const struct formula *const move_formula;

/* NULL if there is none. */
const struct formula *formula_find(const struct opcode *opcode);
