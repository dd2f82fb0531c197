/* C expressions over integers, with the calls of <stdatomic.h> and OpenCL, as typed trees. */
#pragma once

#include "sim/litmus/c/emitter.h"
#include "sim/litmus/frame/frame.h"

/* A value of fewer than 32 bits is kept extended to 32. */
struct c_type {
    uint8_t bits; /* 0 for void, and 1 for bool. */
    bool is_unsigned;
};

#define C_VOID ((struct c_type){0})
#define C_BOOL ((struct c_type){1, true})
#define C_INT ((struct c_type){32})

static inline bool c_type_is_wide(struct c_type type)
{
    return type.bits == 64;
}

/* One of a thread's pointers to shared memory. */
struct parameter {
    struct span name;
    struct c_type type; /* Of what it points to. */
    bool is_volatile;
    unsigned vgpr; /* Holds its address, if it is in LDS. Otherwise the Nth parameter's is in s[2N:2N+1]. */
};

/* "s[2:3]", for a parameter that points to global memory. */
static inline void write_pointer_registers(unsigned parameter, char *out)
{
    out = stpcpy(stpcpy(stpcpy(out, "s["), digits_of(2 * parameter).text), ":");
    stpcpy(stpcpy(out, digits_of(2 * parameter + 1).text), "]");
}

struct c_variable {
    struct span name;
    struct c_type type;
    unsigned vgpr, length; /* An array's elements follow each other. Any other variable has no length. */
    unsigned depth;        /* Of the block that declares it. */
    bool is_in_scope;
    bool is_observable; /* It is the one that the test's question means by this name. */
};

enum { MAX_PARAMETERS = 48 };

/* The thread that is being compiled. */
struct c_thread {
    struct test_frame *frame;
    struct parameter parameters[MAX_PARAMETERS];
    unsigned parameter_count;
    uint64_t unprotected; /* The parameters with an access that is plain, or narrower than the default. */
    struct c_variable variables[VGPR_LIMIT];
    unsigned variable_count, depth;
    struct emitter emitter;
    const char *quoted_to; /* The end of the last line of source that the code quotes. */
};

enum expression_kind {
    EXPRESSION_VALUE,   /* A constant, or what is in a register. */
    EXPRESSION_ELEMENT, /* Element `index` of `array`. */
    EXPRESSION_CONVERSION,
    EXPRESSION_BINARY,
    EXPRESSION_CHOICE,     /* `index` ? `left` : `right` */
    EXPRESSION_SEQUENCE,   /* `left`, `right` */
    EXPRESSION_ASSIGNMENT, /* With an operator, a compound one. */
    EXPRESSION_ACCESS,     /* To `pointer` + `index`. */
    EXPRESSION_FENCE,
    EXPRESSION_BARRIER,
    EXPRESSION_ASSERTION,
};

enum c_operator {
    OPERATOR_NONE,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_REMAINDER,
    OPERATOR_AND,
    OPERATOR_OR,
    OPERATOR_XOR,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    /* These give 0 or 1. */
    OPERATOR_EQUAL,
    OPERATOR_UNEQUAL,
    OPERATOR_LESS,
    OPERATOR_AT_MOST,
    OPERATOR_GREATER,
    OPERATOR_AT_LEAST,
    OPERATOR_BOTH,
    OPERATOR_EITHER,
};

/* What follows "global_atomic_" and "ds_" in the mnemonics of a read-modify-write, and the letter of its
 * type: 0 for that of the operand. */
struct atomic_names {
    const char *global, *lds;
    char letter;
};

struct c_expression {
    enum expression_kind kind;
    struct c_type type;
    /* An access's `right` is the value to write. A compare-and-swap's `left` is what it expects. */
    const struct c_expression *left, *right, *index;
    enum c_operator operator;
    struct c_value value;
    const struct c_variable *array;
    bool is_assignable;
    bool gives_old_value; /* Of a postfix assignment, and of OpenCL 1.2's compare-and-swap. */

    const struct parameter *pointer;
    struct source_access access;
    const struct atomic_names *names;
    struct fence fence;
};

/* These return an expression even when the scanner has failed. It lives in the test's arena. */
struct c_expression *expression_new(struct c_thread *thread, struct c_expression expression);
const struct c_expression *expression_value(struct c_thread *thread, struct c_type type,
                                            struct c_value value);
const struct c_expression *expression_int(struct c_thread *thread, int32_t number);
const struct c_expression *expression_converted(struct c_thread *thread, const struct c_expression *operand,
                                                struct c_type type);
/* With C's promotions and usual conversions. */
const struct c_expression *expression_binary(struct c_thread *thread, const struct c_expression *left,
                                             enum c_operator operator, const struct c_expression * right);
const struct c_expression *expression_choice(struct c_thread *thread, const struct c_expression *condition,
                                             const struct c_expression *left,
                                             const struct c_expression *right);
struct c_expression *expression_assignment(struct c_thread *thread, const struct c_expression *target,
                                           enum c_operator operator, const struct c_expression * value);

static inline enum sync_scope default_scope(const struct c_thread *thread)
{
    return thread->frame->dialect == DIALECT_OPENCL ? SYNC_AGENT : SYNC_SYSTEM;
}

/* Registers in a value of the type. */
static inline unsigned c_type_registers(struct c_type type)
{
    return 1 + c_type_is_wide(type);
}
