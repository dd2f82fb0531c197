/* Reads calls of the atomic functions, fences and barriers of C11 and OpenCL. */
#include "sim/litmus/c/expression.h"

static const struct atomic_function {
    const char *name;
    enum source_kind kind;
    struct atomic_names names;
} atomic_functions[] = {
    {"atomic_load", LOWER_LOAD},
    {"atomic_store", LOWER_STORE},
    {"atomic_exchange", LOWER_RMW, {"swap_b32", NULL, "storexchg_rtn_b32"}},
    {"atomic_fetch_add", LOWER_RMW, {"add_u32", "add_u32", "add_rtn_u32"}},
    {"atomic_fetch_sub", LOWER_RMW, {"sub_u32", "sub_u32", "sub_rtn_u32"}},
    {"atomic_fetch_and", LOWER_RMW, {"and_b32", "and_b32", "and_rtn_b32"}},
    {"atomic_fetch_or", LOWER_RMW, {"or_b32", "or_b32", "or_rtn_b32"}},
    {"atomic_fetch_xor", LOWER_RMW, {"xor_b32", "xor_b32", "xor_rtn_b32"}},
    {"atomic_fetch_min", LOWER_RMW, {"min_i32", "min_i32", "min_rtn_i32"}},
    {"atomic_fetch_max", LOWER_RMW, {"max_i32", "max_i32", "max_rtn_i32"}},
    /* The hardware's compare-and-swap never fails spuriously. */
    {"atomic_compare_exchange_strong", LOWER_COMPARE_SWAP, {"cmpswap_b32", NULL, "cmpstore_rtn_b32"}},
    {"atomic_compare_exchange_weak", LOWER_COMPARE_SWAP, {"cmpswap_b32", NULL, "cmpstore_rtn_b32"}},
};

enum { THREAD_FENCE, WORK_ITEM_FENCE, BARRIER, WORK_GROUP_BARRIER, OTHER_FUNCTION_COUNT };
static const char *const other_functions[] = {"atomic_thread_fence", "atomic_work_item_fence", "barrier",
                                              "work_group_barrier"};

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
static enum sync_scope read_scope(struct scanner *scanner, enum sync_scope if_absent)
{
    static const char *const names[] = {"memory_scope_work_item",
                                        "memory_scope_sub_group",
                                        "memory_scope_work_group",
                                        "memory_scope_device",
                                        "memory_scope_all_svm_devices",
                                        "memory_scope_all_devices",
                                        NULL};
    static const enum sync_scope scopes[] = {SYNC_SINGLETHREAD, SYNC_WAVEFRONT, SYNC_WORKGROUP,
                                             SYNC_AGENT,        SYNC_SYSTEM,    SYNC_SYSTEM};
    enum sync_scope scope =
        scanner_accept(scanner, ",") ? scopes[read_choice(scanner, "memory scope", names)] : if_absent;
    scanner_expect(scanner, ")");
    return scope;
}

static enum sync_scope default_scope(const struct c_thread *thread)
{
    return thread->frame->dialect == DIALECT_OPENCL ? SYNC_AGENT : SYNC_SYSTEM;
}

static unsigned read_fence_flags(struct scanner *scanner)
{
    static const char *const names[] = {"CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE", "CLK_IMAGE_MEM_FENCE",
                                        NULL};
    unsigned spaces = 0;
    do
        spaces |= read_choice(scanner, "fence flag", names) == 0 ? ADDRESS_SPACE_LDS : ADDRESS_SPACE_GLOBAL;
    while (scanner_accept(scanner, "|"));
    return spaces;
}

static const struct c_expression *read_fence(struct c_thread *thread, unsigned function)
{
    struct scanner *scanner = &thread->frame->scanner;
    struct fence fence = {ORDERING_ACQ_REL, SYNC_WORKGROUP, ADDRESS_SPACES_ATOMIC};
    if (function != THREAD_FENCE)
        fence.spaces = read_fence_flags(scanner);
    if (function == WORK_ITEM_FENCE)
        scanner_expect(scanner, ",");
    if (function < BARRIER) {
        fence.ordering = read_ordering(scanner);
        fence.scope = default_scope(thread);
    }
    fence.scope = read_scope(scanner, fence.scope);
    enum expression_kind kind = function < BARRIER ? EXPRESSION_FENCE : EXPRESSION_BARRIER;
    return expression_new(thread, (struct c_expression){kind, .fence = fence});
}

/* One instruction serves both outcomes of a compare-and-swap, so it has the stronger of their orderings. */
static enum ordering merged(enum ordering success, enum ordering failure)
{
    if (success == ORDERING_RELEASE && failure == ORDERING_ACQUIRE)
        return ORDERING_ACQ_REL;
    return failure == ORDERING_ACQUIRE || failure == ORDERING_SEQ_CST ? MAX(success, failure) : success;
}

static const struct c_expression *read_expected(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    if (!scanner_accept(scanner, "&"))
        return dereference_read(thread);
    unsigned vgpr = variable_need(thread, scanner_name(scanner, "a variable"));
    return expression_new(thread, (struct c_expression){EXPRESSION_VALUE, {vgpr}});
}

static const struct c_expression *read_atomic(struct c_thread *thread, const struct atomic_function *function,
                                              struct span name, bool is_explicit)
{
    struct scanner *scanner = &thread->frame->scanner;
    struct c_expression *call = dereference_read(thread);
    struct source_access *access = &call->access;
    *access = (struct source_access){function->kind, ORDERING_SEQ_CST, .spaces = access->spaces};
    call->names = &function->names;
    if (access->kind == LOWER_COMPARE_SWAP && scanner_expect(scanner, ","))
        call->left = read_expected(thread);
    if (access->kind != LOWER_LOAD && scanner_expect(scanner, ","))
        call->right = expression_read(thread);
    if (is_explicit && scanner_expect(scanner, ","))
        access->ordering = read_ordering(scanner);
    if (is_explicit && access->kind == LOWER_COMPARE_SWAP && scanner_expect(scanner, ","))
        access->ordering = merged(access->ordering, read_ordering(scanner));
    access->scope = read_scope(scanner, default_scope(thread));
    const char *objection = access_objection(&thread->emitter.lowering, access);
    if (objection)
        scanner_fail(scanner, name, "%s", objection);
    return call;
}

const struct c_expression *call_read(struct c_thread *thread, struct span name)
{
    static const char suffix[] = "_explicit";
    struct span stem = {name.start, name.length - MIN(name.length, strlen(suffix))};
    bool is_explicit = span_is(span_between(span_end(stem), span_end(name)), suffix);
    const char *known[G_N_ELEMENTS(atomic_functions) + OTHER_FUNCTION_COUNT + 1] = {0};
    memcpy(known, other_functions, sizeof other_functions);
    for (size_t i = 0; i < G_N_ELEMENTS(atomic_functions); i++) {
        if (span_is(is_explicit ? stem : name, atomic_functions[i].name))
            return read_atomic(thread, &atomic_functions[i], name, is_explicit);
        known[OTHER_FUNCTION_COUNT + i] = atomic_functions[i].name;
    }
    for (unsigned i = 0; i < OTHER_FUNCTION_COUNT; i++)
        if (span_is(name, other_functions[i]))
            return read_fence(thread, i);
    scanner_fail_unknown(&thread->frame->scanner, is_explicit ? stem : name, "function", known);
    return expression_new(thread, (struct c_expression){EXPRESSION_VALUE});
}
