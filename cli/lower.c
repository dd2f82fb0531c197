#include "cli/cli.h"
#include "sim/lower/query.h"
#include "sim/lower/text.h"

static const char summary[] =
    "Prints the code that LLVM 23 emits for an access or fence. The words may come in any order.\n"
    "\n"
    "  OPERATION  load, store, rmw, cmpxchg, fence\n"
    "  ORDERING   not_atomic, unordered, monotonic (or relaxed), acquire, release, acq_rel, seq_cst;\n"
    "             a cmpxchg may have a second, for failure\n"
    "  SCOPE      singlethread, wavefront, workgroup, cluster, agent (or device), system;\n"
    "             agent-one-as and the like order one address space only, as OpenCL does\n"
    "  SPACE      global, flat, lds (or local), scratch; a fence takes several, as in global.lds\n"
    "\n"
    "By default a load or store is not atomic and the rest are seq_cst; the scope is system; an access is\n"
    "to global memory, and a fence orders every address space.";

static const char examples[] = "  wavesim lower store release agent\n"
                               "  wavesim lower fence acquire workgroup global.lds --mode cu\n"
                               "  wavesim lower load --volatile --nontemporal --target gfx90a\n"
                               "  wavesim lower store monotonic system --sys-store-waits\n";

enum { FAILURE_WORD = 3 };

struct lower_options {
    gboolean is_volatile, is_nontemporal, discards_result, sys_store_waits, is_split;
    char *target, *mode, *words[4];
};

static bool take_word(struct sequence_query *query, const char *word)
{
    g_autofree char *complaint = word ? sequence_query_take(query, span_of(word)) : NULL;
    return !complaint || !cli_fail("%s\nSee 'wavesim lower --help'.", complaint);
}

static bool choose_lowering(const struct lower_options *options, int mode, struct lowering *lowering)
{
    const char *name = options->target ? options->target : target_default()->name;
    if (!lowering_named(span_of(name), lowering)) {
        g_autofree char *complaint = target_complaint(span_of(name));
        return !cli_fail("%s\n'wavesim lower' also takes gfx600 to gfx810.", complaint);
    }
    lowering->sys_store_waits = options->sys_store_waits;
    if (options->mode)
        mode = cli_choice("--mode", options->mode, (const char *[]){"cu", "wgp", NULL});
    if (options->mode && mode < 0)
        return false;
    bool has_wgps = lowering->generation >= GENERATION_GFX10;
    if (mode > 0 && !has_wgps)
        return !cli_fail("%s has no WGP mode", name);
    if (options->is_split && (has_wgps || lowering->generation < GENERATION_GFX90A))
        return !cli_fail("%s has no TG_SPLIT mode", name);
    lowering->spans_cus = has_wgps ? mode != 0 : options->is_split;
    return true;
}

static int or_else(int value, int if_absent)
{
    return value == NOT_NAMED ? if_absent : value;
}

/* Returns why there is no such sequence, or NULL. */
static const char *lower(const struct sequence_query *query, bool discards_result,
                         const struct lowering *lowering, GPtrArray *lines)
{
    bool is_plain = query->operation <= LOWER_STORE && query->scope == NOT_NAMED && !query->is_one_as;
    enum ordering ordering = or_else(query->ordering, is_plain ? ORDERING_NOT_ATOMIC : ORDERING_SEQ_CST);
    enum sync_scope scope = or_else(query->scope, SYNC_SYSTEM);
    bool is_repeated = query->operation != LOWER_COMPARE_SWAP && query->failure_ordering == query->ordering;
    enum ordering failure =
        is_repeated ? ORDERING_NOT_ATOMIC : or_else(query->failure_ordering, ORDERING_NOT_ATOMIC);
    if (query->operation == OPERATION_FENCE) {
        if (ordering < ORDERING_ACQUIRE || failure)
            return "a fence is acquire, release, acq_rel or seq_cst";
        if (query->is_volatile || query->is_nontemporal)
            return "a fence cannot be volatile or nontemporal";
        struct sequence sequence = lower_fence(
            lowering,
            (struct fence){ordering, scope, or_else(query->spaces, ADDRESS_SPACES_ATOMIC), query->is_one_as});
        sequence_lines(lowering, &sequence, NULL, lines);
        return NULL;
    }
    struct source_access access = {query->operation,
                                   ordering,
                                   scope,
                                   or_else(query->spaces, ADDRESS_SPACE_GLOBAL),
                                   .is_volatile = query->is_volatile,
                                   query->is_nontemporal,
                                   discards_result,
                                   query->is_one_as,
                                   failure};
    const char *objection = access_objection(lowering, &access);
    if (objection)
        return objection;
    struct sequence sequence = lower_access(lowering, &access);
    g_autofree char *example = access_example(lowering, &access);
    sequence_lines(lowering, &sequence, example, lines);
    return NULL;
}

static int answer(const struct lower_options *options, char **words)
{
    struct sequence_query query = sequence_query_any();
    query.is_volatile = options->is_volatile;
    query.is_nontemporal = options->is_nontemporal;
    for (; *words; words++)
        if (!take_word(&query, *words))
            return STATUS_BAD_INPUT;
    for (size_t i = 0; i < G_N_ELEMENTS(options->words); i++) {
        if (options->words[i] && i == FAILURE_WORD)
            query.ordering = or_else(query.ordering, ORDERING_SEQ_CST);
        if (!take_word(&query, options->words[i]))
            return STATUS_BAD_INPUT;
    }
    if (query.operation == NOT_NAMED)
        return cli_fail("name an operation: load, store, rmw, cmpxchg or fence\nSee 'wavesim lower --help'.");
    struct lowering lowering;
    if (!choose_lowering(options, query.spans_cus, &lowering))
        return STATUS_BAD_INPUT;
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    const char *objection = lower(&query, options->discards_result, &lowering, lines);
    if (objection)
        return cli_fail("%s", objection);
    for (unsigned i = 0; i < lines->len; i++)
        puts(lines->pdata[i]);
    if (lines->len == 0)
        puts("; no instruction is needed");
    return STATUS_CLEAN;
}

int command_lower(int argc, char **argv)
{
    struct lower_options options = {0};
    const GOptionEntry entries[] = {
        {"target", 't', 0, G_OPTION_ARG_FILENAME, &options.target,
         "From gfx600 to gfx1251 (default: gfx1201)", "T"},
        {"ordering", 0, 0, G_OPTION_ARG_FILENAME, &options.words[0], "The same as the bare word", "ORDERING"},
        {"scope", 0, 0, G_OPTION_ARG_FILENAME, &options.words[1], "Likewise", "SCOPE"},
        {"space", 0, 0, G_OPTION_ARG_FILENAME, &options.words[2], "Likewise", "SPACE"},
        {"failure-ordering", 0, 0, G_OPTION_ARG_FILENAME, &options.words[FAILURE_WORD],
         "Of a cmpxchg that fails (default: monotonic)", "ORDERING"},
        {"mode", 0, 0, G_OPTION_ARG_FILENAME, &options.mode, "From gfx10 on (default: wgp)", "cu|wgp"},
        {"tgsplit", 0, 0, G_OPTION_ARG_NONE, &options.is_split,
         "On gfx90a and gfx942: a workgroup may span CUs"},
        {"volatile", 0, 0, G_OPTION_ARG_NONE, &options.is_volatile, "A volatile load or store"},
        {"nontemporal", 0, 0, G_OPTION_ARG_NONE, &options.is_nontemporal, "A nontemporal load or store"},
        {"no-return", 0, 0, G_OPTION_ARG_NONE, &options.discards_result,
         "The read-modify-write's result is unused"},
        {"sys-store-waits", 0, 0, G_OPTION_ARG_NONE, &options.sys_store_waits,
         "Add the documented waits before an atomic SCOPE_SYS store, which llc leaves out"},
        {0},
    };
    struct usage usage = {"OPERATION [ORDERING] [SCOPE] [SPACE]", summary, examples,
                          (const GOptionEntry *[]){entries, NULL}};
    int status = cli_parse(&usage, &argc, &argv) ? answer(&options, argv + 1) : STATUS_BAD_INPUT;
    g_free(options.target);
    g_free(options.mode);
    for (size_t i = 0; i < G_N_ELEMENTS(options.words); i++)
        g_free(options.words[i]);
    return status;
}
