/* C expressions over 32-bit ints, with the calls of <stdatomic.h> and OpenCL: their trees, and their code. */
#pragma once

#include "sim/litmus/c/emitter.h"
#include "sim/litmus/frame/frame.h"

struct parameter {
    struct span name;

    bool is_volatile;
    unsigned vgpr; /* Holds its address, if it is in LDS. Otherwise the Nth parameter's is in s[2N:2N+1]. */
};

enum { MAX_PARAMETERS = 48 };

/* The thread that is being compiled. Its variables are its aliases. */
struct c_thread {
    struct test_frame *frame;
    struct litmus_thread *thread;
    struct parameter parameters[MAX_PARAMETERS];
    unsigned parameter_count;
    struct emitter emitter;
    const char *quoted_to; /* The end of the last line of source that the code quotes. */
    unsigned swap_pair;    /* Two neighbouring registers for compare-and-swap; 0 until one is needed. */
};

enum expression_kind {
    EXPRESSION_VALUE, /* A constant or a variable. */
    EXPRESSION_ARITHMETIC,
    EXPRESSION_COMPARISON,
    EXPRESSION_AND,
    EXPRESSION_OR,
    EXPRESSION_ACCESS,
    EXPRESSION_FENCE,
    EXPRESSION_BARRIER,
};

struct binary_operator {
    const char *spelling;
    unsigned precedence;
    enum expression_kind kind;
    const char *mnemonic;
    bool is_reversed; /* The instruction takes the right operand first. */
};

/* What follows "global_atomic_" and "ds_" in the mnemonics of a read-modify-write. */
struct atomic_names {
    const char *global, *lds, *lds_returning;
};

struct c_expression {
    enum expression_kind kind;
    struct c_value value;
    const struct binary_operator *binary;
    /* An access's `right` is the value to write. A compare-and-swap's `left` is what it expects: a variable,
     * or a plain load. */
    const struct c_expression *left, *right;
    struct source_access access;
    const struct parameter *pointer;
    const struct atomic_names *names;
    struct fence fence;
};

/* These return an expression even when the scanner fails. It lives in the test's arena. */
struct c_expression *expression_new(struct c_thread *thread, struct c_expression expression);
const struct c_expression *expression_read(struct c_thread *thread);
const struct c_expression *expression_binary(struct c_thread *thread, const char *spelling,
                                             const struct c_expression *left,
                                             const struct c_expression *right);
/* The rest of a call, after its name. */
const struct c_expression *call_read(struct c_thread *thread, struct span name);
/* A plain load of the parameter that comes next. */
struct c_expression *dereference_read(struct c_thread *thread);

/* The register of a variable, or 0. */
unsigned variable_find(const struct c_thread *thread, struct span name);
/* The same, complaining if there is none. */
unsigned variable_need(struct c_thread *thread, struct span name);

/* Computes it in `vgpr`. */
void expression_emit_into(struct c_thread *thread, const struct c_expression *expression, unsigned vgpr);
/* For its effects alone. */
void expression_emit_statement(struct c_thread *thread, const struct c_expression *expression);
/* Sets VCC if it is not zero. */
void expression_emit_test(struct c_thread *thread, const struct c_expression *expression);
