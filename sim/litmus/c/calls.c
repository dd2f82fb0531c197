#include "sim/litmus/c/calls.h"

enum call_form {
    FORM_C11,   /* It has an `_explicit` twin. */
    FORM_PLAIN, /* It is not atomic. */
    FORM_OLD,   /* OpenCL 1.2's: relaxed, and also spelt "atom_". */
};

enum { GIVEN = -1 };

static const struct atomic_names swap = {"swap", "storexchg", 'b'}, add = {"add", "add", 'u'},
                                 subtract = {"sub", "sub", 'u'}, bit_and = {"and", "and", 'b'},
                                 bit_or = {"or", "or", 'b'}, bit_xor = {"xor", "xor", 'b'},
                                 least = {"min", "min"}, most = {"max", "max"},
                                 compare_swap = {"cmpswap", "cmpstore", 'b'};

static const struct atomic_function {
    const char *name;
    enum call_form form;
    enum source_kind kind;
    int operand; /* Or GIVEN as an argument. */
    const struct atomic_names *names;
} atomic_functions[] = {
    {"atomic_load", FORM_C11, LOWER_LOAD},
    {"atomic_store", FORM_C11, LOWER_STORE, GIVEN},
    {"atomic_exchange", FORM_C11, LOWER_RMW, GIVEN, &swap},
    {"atomic_fetch_add", FORM_C11, LOWER_RMW, GIVEN, &add},
    {"atomic_fetch_sub", FORM_C11, LOWER_RMW, GIVEN, &subtract},
    {"atomic_fetch_and", FORM_C11, LOWER_RMW, GIVEN, &bit_and},
    {"atomic_fetch_or", FORM_C11, LOWER_RMW, GIVEN, &bit_or},
    {"atomic_fetch_xor", FORM_C11, LOWER_RMW, GIVEN, &bit_xor},
    {"atomic_fetch_min", FORM_C11, LOWER_RMW, GIVEN, &least},
    {"atomic_fetch_max", FORM_C11, LOWER_RMW, GIVEN, &most},
    /* The hardware's compare-and-swap never fails spuriously. */
    {"atomic_compare_exchange_strong", FORM_C11, LOWER_COMPARE_SWAP, GIVEN, &compare_swap},
    {"atomic_compare_exchange_weak", FORM_C11, LOWER_COMPARE_SWAP, GIVEN, &compare_swap},
    {"atomic_flag_test_and_set", FORM_C11, LOWER_RMW, 1, &swap},
    {"atomic_flag_clear", FORM_C11, LOWER_STORE, 0},
    {"atomic_init", FORM_PLAIN, LOWER_STORE, GIVEN},
    {"atomic_xchg", FORM_OLD, LOWER_RMW, GIVEN, &swap},
    {"atomic_add", FORM_OLD, LOWER_RMW, GIVEN, &add},
    {"atomic_sub", FORM_OLD, LOWER_RMW, GIVEN, &subtract},
    {"atomic_inc", FORM_OLD, LOWER_RMW, 1, &add},
    {"atomic_dec", FORM_OLD, LOWER_RMW, 1, &subtract},
    {"atomic_and", FORM_OLD, LOWER_RMW, GIVEN, &bit_and},
    {"atomic_or", FORM_OLD, LOWER_RMW, GIVEN, &bit_or},
    {"atomic_xor", FORM_OLD, LOWER_RMW, GIVEN, &bit_xor},
    {"atomic_min", FORM_OLD, LOWER_RMW, GIVEN, &least},
    {"atomic_max", FORM_OLD, LOWER_RMW, GIVEN, &most},
    {"atomic_cmpxchg", FORM_OLD, LOWER_COMPARE_SWAP, GIVEN, &compare_swap},
};

/* As ROCm's device library has them. Where there is no ordering or scope, the call gives it. */
static const struct fence_function {
    const char *name;
    enum expression_kind kind;
    bool takes_flags;
    enum ordering ordering;
    enum sync_scope scope;
} fence_functions[] = {
    {"atomic_thread_fence", EXPRESSION_FENCE},
    {"atomic_signal_fence", EXPRESSION_FENCE, false, .scope = SYNC_SINGLETHREAD},
    {"atomic_work_item_fence", EXPRESSION_FENCE, true},
    {"mem_fence", EXPRESSION_FENCE, true, ORDERING_ACQ_REL, SYNC_WORKGROUP},
    {"read_mem_fence", EXPRESSION_FENCE, true, ORDERING_ACQUIRE, SYNC_WORKGROUP},
    {"write_mem_fence", EXPRESSION_FENCE, true, ORDERING_RELEASE, SYNC_WORKGROUP},
    {"barrier", EXPRESSION_BARRIER, true, ORDERING_ACQ_REL, SYNC_WORKGROUP},
    {"work_group_barrier", EXPRESSION_BARRIER, true, ORDERING_ACQ_REL, SYNC_WORKGROUP},
};

/* Each list of names ends with NULL. */
static unsigned read_choice(struct scanner *scanner, const char *what, const char *const *names)
{
    struct span word = scanner_word(scanner);
    for (unsigned i = 0; names[i]; i++)
        if (span_is(word, names[i]))
            return i;
    if (word.length)
        return scanner_fail_unknown(scanner, word, what, names);
    g_autofree char *expected = g_strconcat("a ", what, NULL);
    return scanner_fail_expecting(scanner, expected);
}

static enum ordering read_ordering(struct scanner *scanner)
{
    static const char *const names[] = {"memory_order_relaxed",
                                        "memory_order_seq_cst",
                                        "memory_order_acquire",
                                        "memory_order_release",
                                        "memory_order_acq_rel",
                                        "memory_order_consume",
                                        NULL};
    static const enum ordering orderings[] = {ORDERING_MONOTONIC, ORDERING_SEQ_CST, ORDERING_ACQUIRE,
                                              ORDERING_RELEASE,   ORDERING_ACQ_REL, ORDERING_ACQUIRE};
    return orderings[read_choice(scanner, "memory order", names)];
}

/* An optional last argument, and the closing parenthesis. */
static enum sync_scope read_scope(struct c_thread *thread, enum sync_scope if_absent)
{
    struct scanner *scanner = &thread->frame->scanner;
    static const char *const names[] = {"memory_scope_work_item",       "memory_scope_sub_group",
                                        "memory_scope_work_group",      "memory_scope_device",
                                        "memory_scope_all_svm_devices", "memory_scope_all_devices",
                                        "memory_scope_cluster",         NULL};
    static const enum sync_scope scopes[] = {SYNC_SINGLETHREAD, SYNC_WAVEFRONT, SYNC_WORKGROUP, SYNC_AGENT,
                                             SYNC_SYSTEM,       SYNC_SYSTEM,    SYNC_CLUSTER};
    enum sync_scope scope =
        scanner_accept(scanner, ",") ? scopes[read_choice(scanner, "memory scope", names)] : if_absent;
    scanner_expect(scanner, ")");
    return scope == SYNC_CLUSTER && !thread->frame->test->holds_stores ? SYNC_AGENT : scope;
}

static unsigned read_fence_flags(struct scanner *scanner)
{
    static const char *const names[] = {"CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE", "CLK_IMAGE_MEM_FENCE",
                                        NULL};
    unsigned spaces = 0;
    if (scanner_accept(scanner, "0"))
        return spaces;
    do
        spaces |= read_choice(scanner, "fence flag", names) == 0 ? ADDRESS_SPACE_LDS : ADDRESS_SPACE_GLOBAL;
    while (scanner_accept(scanner, "|"));
    return spaces;
}

static const struct c_expression *read_fence(struct c_thread *thread, const struct fence_function *function)
{
    struct scanner *scanner = &thread->frame->scanner;
    struct fence fence = {function->ordering, function->scope, ADDRESS_SPACES_ATOMIC};
    if (function->takes_flags)
        fence.spaces = read_fence_flags(scanner);
    if (fence.spaces == (ADDRESS_SPACE_GLOBAL | ADDRESS_SPACE_LDS))
        fence.spaces = ADDRESS_SPACES_ATOMIC;
    if (!fence.ordering && (!function->takes_flags || scanner_expect(scanner, ",")))
        fence.ordering = read_ordering(scanner);
    fence.scope = read_scope(thread, fence.scope ? fence.scope : default_scope(thread));
    return expression_new(thread, (struct c_expression){function->kind, C_VOID, .fence = fence});
}

static void read_operands(struct c_thread *thread, const struct atomic_function *function,
                          const struct argument_readers *read, struct c_expression *call)
{
    struct scanner *scanner = &thread->frame->scanner;
    struct c_type type = call->pointer->type;
    if (function->kind == LOWER_COMPARE_SWAP && scanner_expect(scanner, ",")) {
        call->gives_old_value = function->form == FORM_OLD;
        struct span start = scanner_peek_word(scanner);
        call->left = call->gives_old_value ? expression_converted(thread, read->value(thread), type)
                                           : read->pointer(thread);
        if (!call->gives_old_value &&
            (!call->left->is_assignable || c_type_is_wide(call->left->type) != c_type_is_wide(type)))
            scanner_fail(scanner, span_between(start.start, scanner->at),
                         "this must point to an integer of the same size as the atomic one");
    }
    if (function->operand == GIVEN && scanner_expect(scanner, ","))
        call->right = expression_converted(thread, read->value(thread), type);
    else
        call->right = expression_converted(thread, expression_int(thread, function->operand), type);
}

static const struct c_expression *read_atomic(struct c_thread *thread, const struct atomic_function *function,
                                              struct span name, bool is_explicit,
                                              const struct argument_readers *read)
{
    struct scanner *scanner = &thread->frame->scanner;
    struct c_expression *call = expression_new(thread, *read->pointer(thread));
    if (call->kind != EXPRESSION_ACCESS || !call->is_assignable) {
        scanner_fail(scanner, name,
                     "this takes a pointer to shared memory, such as one of the thread's parameters");
        return call;
    }
    static const enum ordering orderings[] = {[FORM_C11] = ORDERING_SEQ_CST, [FORM_OLD] = ORDERING_MONOTONIC};
    struct source_access *access = &call->access;
    *access = (struct source_access){function->kind, orderings[function->form], .spaces = access->spaces};
    call->names = function->names;
    call->is_assignable = false;
    read_operands(thread, function, read, call);
    if (is_explicit && scanner_expect(scanner, ","))
        access->ordering = read_ordering(scanner);
    if (access->kind == LOWER_COMPARE_SWAP)
        access->failure_ordering =
            is_explicit && scanner_expect(scanner, ",") ? read_ordering(scanner) : access->ordering;
    /* clang takes a failure ordering that would release for relaxed. */
    if (access->failure_ordering == ORDERING_RELEASE || access->failure_ordering == ORDERING_ACQ_REL)
        access->failure_ordering = ORDERING_MONOTONIC;
    access->scope = read_scope(thread, function->form == FORM_OLD ? SYNC_AGENT : default_scope(thread));
    access->is_one_as = thread->frame->dialect == DIALECT_OPENCL && access->ordering != ORDERING_SEQ_CST;
    const char *objection = access_objection(&thread->emitter.lowering, access);
    if (objection)
        scanner_fail(scanner, name, "%s", objection);
    if (access->kind == LOWER_STORE || (access->kind == LOWER_COMPARE_SWAP && !call->gives_old_value))
        call->type = access->kind == LOWER_STORE ? C_VOID : C_BOOL;
    return call;
}

static bool is_called(const struct atomic_function *function, struct span name)
{
    if (function->form == FORM_OLD && span_starts_with(name, "atom_"))
        return span_is(span_between(name.start + strlen("atom"), span_end(name)),
                       function->name + strlen("atomic"));
    return span_is(name, function->name);
}

const struct c_expression *call_read(struct c_thread *thread, struct span name,
                                     const struct argument_readers *read)
{
    static const char suffix[] = "_explicit";
    if (span_is(name, "assert")) {
        const struct c_expression *claim = expression_converted(thread, read->value(thread), C_BOOL);
        scanner_expect(&thread->frame->scanner, ")");
        return expression_new(thread, (struct c_expression){EXPRESSION_ASSERTION, C_VOID, claim});
    }
    struct span stem = {name.start, name.length - MIN(name.length, strlen(suffix))};
    bool is_explicit = span_is(span_between(span_end(stem), span_end(name)), suffix);
    const char *known[G_N_ELEMENTS(atomic_functions) + G_N_ELEMENTS(fence_functions) + 2] = {"assert"};
    unsigned count = 1;
    for (const struct atomic_function *at = atomic_functions;
         at < atomic_functions + G_N_ELEMENTS(atomic_functions); at++) {
        if (is_called(at, is_explicit && at->form == FORM_C11 ? stem : name))
            return read_atomic(thread, at, name, is_explicit, read);
        known[count++] = at->name;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(fence_functions); i++) {
        if (span_is(name, fence_functions[i].name))
            return read_fence(thread, &fence_functions[i]);
        known[count++] = fence_functions[i].name;
    }
    scanner_fail_unknown(&thread->frame->scanner, is_explicit ? stem : name, "function", known);
    return expression_int(thread, 0);
}
