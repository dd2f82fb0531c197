/* The value of a 32-bit register in one lane, as an expression over what is not known. Values are kept in a
 * simplified form and made only once, so two that are the same pointer are the same number. */
#pragma once

#include "sim/check/values/numbers.h"

enum value_kind {
    VALUE_CONSTANT, /* `number` */

    /* Leaves. `number` tells those of one kind apart. */
    VALUE_WORK_ITEM,   /* Its place in the workgroup, in dimension `number`. */
    VALUE_LANE,        /* Its place in the wave. */
    VALUE_WAVE,        /* The wave's place in the workgroup. */
    VALUE_LAUNCH_MASK, /* Word `number` of a kernel's first EXEC: the lanes that hold a work-item. */
    VALUE_ARGUMENTS,   /* Word `number` of the address of the kernel's arguments. */
    VALUE_ARGUMENT,    /* The word at byte `number` of those. */
    VALUE_CODE,        /* Word `number` of where the code is loaded. */
    VALUE_SPECIAL,     /* The enum special_source in `number`, such as an aperture's high word. */
    VALUE_SLACK,       /* Any number up to `number`, within one question: see bounds.h. */
    VALUE_TRIPS,       /* How often a loop has gone round its ring of buffers: see trips.h. */
    VALUE_INITIAL,     /* What register `number` held at the function's entry. */
    VALUE_RESULT,      /* What `statement` last left in register `number`, where no formula says. */
    VALUE_JOIN,        /* Register `number` where paths meet at `site`: one of several values. */

    /* Operations within a lane, which value_apply computes. A shift goes by the low five bits. */
    VALUE_ADD,
    VALUE_MULTIPLY, /* Also a left shift by a constant. Subtraction multiplies by -1. */
    VALUE_MULTIPLY_HIGH,
    VALUE_AND,
    VALUE_OR,
    VALUE_XOR,
    VALUE_SHIFT_LEFT,
    VALUE_SHIFT_RIGHT,
    VALUE_SHIFT_RIGHT_SIGNED,
    VALUE_MIN, /* Unsigned, as the tests are. Signed forms add SIGN_BIT to their operands. */
    VALUE_MAX,
    VALUE_LESS,   /* 1 or 0. */
    VALUE_WITHIN, /* 1 if the first operand is from the second to the third, which are constants; else 0. */
    VALUE_SELECT, /* The second operand if the first, which is 1 or 0, is 1; else the third. */

    /* Other operations. */
    VALUE_BALLOT,     /* Word `number` of the mask of the lanes in which the operand is 1. */
    VALUE_IN_LANE,    /* The first operand in the lane that the second names. */
    VALUE_FIRST_LANE, /* The first operand in the lowest lane of the mask whose words are the other two. */
    VALUE_FLOAT_TEST, /* 1 or 0: the same for the same operands and `number`. */
};

/* Among whom a value is sure to be the same. */
enum variation { SAME_IN_WORKGROUP, SAME_IN_WAVE, VARIES_BY_LANE };

/* Deeper values are given up, which bounds every recursion over them. */
enum { MAX_VALUE_DEPTH = 160 };

struct value {
    enum value_kind kind;
    uint32_t number;
    uint32_t statement;
    /* Where a result or a join is made; for an operation, the greatest among its operands. Else 0. */
    uint32_t site;
    const struct value *operands[3]; /* NULL past the last. A constant comes last in a commutative one. */
    struct numbers numbers;          /* What it can be, whatever its leaves are. */
    uint32_t id;                     /* Dense within a store, and greater than its operands'. */
    uint64_t leaves;                 /* A bit for each of its leaves: values that share none are unrelated. */
    uint16_t depth;
    uint8_t variation; /* enum variation */
    bool has_trips;    /* One of its leaves is a VALUE_TRIPS. */
};

/* Owns its values. */
struct value_store *value_store_new(void);
void value_store_free(struct value_store *store);
/* How many values it has been asked for: a measure of work. */
uint64_t value_store_work(const struct value_store *store);

/* Takes `kind`, `number`, `statement`, `site`, `numbers` and `variation` from `leaf`. The first four name it.
 */
const struct value *value_leaf(struct value_store *store, struct value leaf);
const struct value *value_constant(struct value_store *store, uint32_t number);
/* The operation just as it is given, or a constant if it can only be one. algebra.h simplifies first. */
const struct value *value_operation(struct value_store *store, enum value_kind kind, uint32_t number,
                                    const struct value *a, const struct value *b, const struct value *c);

/* For callers that would work the same out again. `question` is their own number. An answer may be forgotten,
 * which gives NULL. */
const struct value *value_recall(struct value_store *store, unsigned question, const struct value *a,
                                 const struct value *b);
/* Returns `answer`. */
const struct value *value_remember(struct value_store *store, unsigned question, const struct value *a,
                                   const struct value *b, const struct value *answer);

static inline bool value_is_leaf(const struct value *value)
{
    return value->kind < VALUE_ADD;
}

static inline bool value_is_constant(const struct value *value)
{
    return value->kind == VALUE_CONSTANT;
}

static inline bool value_is(const struct value *value, uint32_t number)
{
    return value_is_constant(value) && value->number == number;
}

/* For VALUE_ADD to VALUE_SELECT. */
uint32_t value_apply(enum value_kind kind, uint32_t a, uint32_t b, uint32_t c);
/* The same on sets that are not empty, for every operation. */
struct numbers value_apply_to_sets(enum value_kind kind, const struct numbers operands[3]);
