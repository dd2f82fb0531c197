#include "base/suggest.h"
#include "cli/cli.h"
#include "sim/lower/text.h"

enum { OPERATION_FENCE = LOWER_COMPARE_SWAP + 1, NOT_GIVEN = -1 };

/* In the order of enum source_kind. */
static const char *const operations[] = {"load", "store", "rmw", "cmpxchg", "fence", NULL};

static const char summary[] =
    "Prints the code that LLVM 22 emits for an access or fence. The words may come in any order.\n"
    "\n"
    "  OPERATION  load, store, rmw, cmpxchg, fence\n"
    "  ORDERING   not_atomic, unordered, monotonic (or relaxed), acquire, release, acq_rel, seq_cst\n"
    "  SCOPE      singlethread, wavefront, workgroup, agent (or device), system\n"
    "  SPACE      global, flat, lds (or local), scratch; a fence takes several, as in global.lds\n"
    "\n"
    "By default a load or store is not atomic and the rest are seq_cst; the scope is system; an access is\n"
    "to global memory, and a fence orders every address space.";

static const char examples[] = "  wavesim lower store release agent\n"
                               "  wavesim lower fence acquire workgroup global.lds --mode cu\n"
                               "  wavesim lower load --volatile --nontemporal --target gfx90a\n"
                               "  wavesim lower store monotonic system --sys-store-waits\n";

struct query {
    int operation, ordering, scope, spaces; /* Or NOT_GIVEN. */
    gboolean is_volatile, is_nontemporal, discards_result, sys_store_waits, is_split;
    char *target, *mode, *words[3];
};

/* The names that C, HIP and OpenCL use. */
static struct span usual_name(const char *word)
{
    static const char *const others[][2] = {
        {"relaxed", "monotonic"}, {"plain", "not_atomic"}, {"device", "agent"},  {"local", "lds"},
        {"private", "scratch"},   {"generic", "flat"},     {"atomicrmw", "rmw"}, {"cas", "cmpxchg"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (span_is(span_of(word), others[i][0]))
            return span_of(others[i][1]);
    return span_of(word);
}

static bool refuse_word(const char *word)
{
    static const char *const known[] = {"global",  "flat",     "lds",        "scratch",
                                        "relaxed", "volatile", "nontemporal"};
    struct suggestion suggestion = suggestion_for(span_of(word));
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        suggestion_consider(&suggestion, span_of(known[i]));
    for (const char *const *name = operations; *name; name++)
        suggestion_consider(&suggestion, span_of(*name));
    for (enum ordering ordering = 0; ordering <= ORDERING_SEQ_CST; ordering++)
        if (ordering_name(ordering))
            suggestion_consider(&suggestion, span_of(ordering_name(ordering)));
    for (enum sync_scope scope = 0; scope <= SYNC_SYSTEM; scope++)
        suggestion_consider(&suggestion, span_of(sync_scope_name(scope)));
    g_autofree char *hint = suggestion_phrase(&suggestion);
    return !cli_fail(
        "'%s' is not an operation, ordering, scope or address space%s\nSee 'wavesim lower --help'.", word,
        hint);
}

static bool take_word(struct query *query, const char *typed)
{
    struct span word = usual_name(typed);
    gboolean *flag = span_is(word, "volatile")      ? &query->is_volatile
                     : span_is(word, "nontemporal") ? &query->is_nontemporal
                                                    : NULL;
    if (flag) {
        *flag = true;
        return true;
    }
    int operation = 0;
    while (operations[operation] && !span_is(word, operations[operation]))
        operation++;
    int *fields[] = {&query->operation, &query->ordering, &query->scope, &query->spaces};
    int values[] = {operations[operation] ? operation : NOT_GIVEN, ordering_parse(word),
                    sync_scope_parse(word), address_spaces_parse(word)};
    /* A number could be any of them. */
    for (size_t i = 0; i < G_N_ELEMENTS(fields) && !g_ascii_isdigit(*typed); i++) {
        if (values[i] == NOT_GIVEN)
            continue;
        if (*fields[i] != NOT_GIVEN && *fields[i] != values[i])
            return !cli_fail("'%s' contradicts an earlier word", typed);
        *fields[i] = values[i];
        return true;
    }
    return refuse_word(typed);
}

static bool choose_lowering(const struct query *query, struct lowering *lowering)
{
    const char *name = query->target ? query->target : target_default()->name;
    if (!lowering_named(span_of(name), lowering)) {
        g_autofree char *complaint = target_complaint(span_of(name));
        return !cli_fail("%s\n'wavesim lower' also takes gfx600 to gfx810.", complaint);
    }
    lowering->sys_store_waits = query->sys_store_waits;
    int mode =
        query->mode ? cli_choice("--mode", query->mode, (const char *[]){"cu", "wgp", NULL}) : NOT_GIVEN;
    bool has_wgps = lowering->generation >= GENERATION_GFX10;
    if (query->mode && mode < 0)
        return false;
    if (mode > 0 && !has_wgps)
        return !cli_fail("%s has no WGP mode", name);
    if (query->is_split && (has_wgps || lowering->generation < GENERATION_GFX90A))
        return !cli_fail("%s has no TG_SPLIT mode", name);
    lowering->spans_cus = has_wgps ? mode != 0 : query->is_split;
    return true;
}

static int or_else(int value, int if_absent)
{
    return value == NOT_GIVEN ? if_absent : value;
}

/* Returns why there is no such sequence, or NULL. */
static const char *lower(const struct query *query, const struct lowering *lowering, GPtrArray *lines)
{
    bool is_plain = query->operation <= LOWER_STORE && query->scope == NOT_GIVEN;
    enum ordering ordering = or_else(query->ordering, is_plain ? ORDERING_NOT_ATOMIC : ORDERING_SEQ_CST);
    enum sync_scope scope = or_else(query->scope, SYNC_SYSTEM);
    if (query->operation == OPERATION_FENCE) {
        if (ordering < ORDERING_ACQUIRE)
            return "a fence is acquire, release, acq_rel or seq_cst";
        if (query->is_volatile || query->is_nontemporal)
            return "a fence cannot be volatile or nontemporal";
        struct sequence sequence = lower_fence(
            lowering, (struct fence){ordering, scope, or_else(query->spaces, ADDRESS_SPACES_ATOMIC)});
        sequence_lines(lowering, &sequence, NULL, lines);
        return NULL;
    }
    struct source_access access = {query->operation,
                                   ordering,
                                   scope,
                                   or_else(query->spaces, ADDRESS_SPACE_GLOBAL),
                                   query->is_volatile,
                                   query->is_nontemporal,
                                   query->discards_result};
    const char *objection = access_objection(lowering, &access);
    if (objection)
        return objection;
    struct sequence sequence = lower_access(lowering, &access);
    g_autofree char *example = access_example(lowering, &access);
    sequence_lines(lowering, &sequence, example, lines);
    return NULL;
}

static int answer(struct query *query, char **words)
{
    for (; *words; words++)
        if (!take_word(query, *words))
            return STATUS_BAD_INPUT;
    for (size_t i = 0; i < G_N_ELEMENTS(query->words); i++)
        if (query->words[i] && !take_word(query, query->words[i]))
            return STATUS_BAD_INPUT;
    if (query->operation == NOT_GIVEN)
        return cli_fail("name an operation: load, store, rmw, cmpxchg or fence\nSee 'wavesim lower --help'.");
    struct lowering lowering;
    if (!choose_lowering(query, &lowering))
        return STATUS_BAD_INPUT;
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    const char *objection = lower(query, &lowering, lines);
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
    struct query query = {NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN};
    const GOptionEntry entries[] = {
        {"target", 't', 0, G_OPTION_ARG_FILENAME, &query.target, "From gfx600 to gfx1251 (default: gfx1201)",
         "T"},
        {"ordering", 0, 0, G_OPTION_ARG_FILENAME, &query.words[0], "The same as the bare word", "ORDERING"},
        {"scope", 0, 0, G_OPTION_ARG_FILENAME, &query.words[1], "Likewise", "SCOPE"},
        {"space", 0, 0, G_OPTION_ARG_FILENAME, &query.words[2], "Likewise", "SPACE"},
        {"mode", 0, 0, G_OPTION_ARG_FILENAME, &query.mode, "From gfx10 on (default: wgp)", "cu|wgp"},
        {"tgsplit", 0, 0, G_OPTION_ARG_NONE, &query.is_split,
         "On gfx90a and gfx942: a workgroup may span CUs"},
        {"volatile", 0, 0, G_OPTION_ARG_NONE, &query.is_volatile, "A volatile load or store"},
        {"nontemporal", 0, 0, G_OPTION_ARG_NONE, &query.is_nontemporal, "A nontemporal load or store"},
        {"no-return", 0, 0, G_OPTION_ARG_NONE, &query.discards_result,
         "The read-modify-write's result is unused"},
        {"sys-store-waits", 0, 0, G_OPTION_ARG_NONE, &query.sys_store_waits,
         "Add the documented waits before an atomic SCOPE_SYS store, which llc leaves out"},
        {0},
    };
    struct usage usage = {"OPERATION [ORDERING] [SCOPE] [SPACE]", summary, examples,
                          (const GOptionEntry *[]){entries, NULL}};
    int status = cli_parse(&usage, &argc, &argv) ? answer(&query, argv + 1) : STATUS_BAD_INPUT;
    g_free(query.target);
    g_free(query.mode);
    for (size_t i = 0; i < G_N_ELEMENTS(query.words); i++)
        g_free(query.words[i]);
    return status;
}
