#include "sim/lower/query.h"

#include "base/suggest.h"

/* In the order of enum source_kind. */
static const char *const operations[] = {"load", "store", "rmw", "cmpxchg", "fence", NULL};
static const char *const modes[] = {"cu", "wgp", NULL};

/* The names that C, HIP and OpenCL use. */
static struct span usual_name(struct span word)
{
    static const char *const others[][2] = {
        {"relaxed", "monotonic"}, {"plain", "not_atomic"}, {"device", "agent"},  {"local", "lds"},
        {"private", "scratch"},   {"generic", "flat"},     {"atomicrmw", "rmw"}, {"cas", "cmpxchg"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (span_is(word, others[i][0]))
            return span_of(others[i][1]);
    return word;
}

static int index_of(struct span word, const char *const *names)
{
    for (int i = 0; names[i]; i++)
        if (span_is(word, names[i]))
            return i;
    return NOT_NAMED;
}

static char *unknown_word(struct span word)
{
    static const char *const known[] = {"global",  "flat",   "lds",      "scratch",
                                        "relaxed", "one-as", "volatile", "nontemporal"};
    struct suggestion suggestion = suggestion_for(word);
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        suggestion_consider(&suggestion, span_of(known[i]));
    for (const char *const *name = operations; *name; name++)
        suggestion_consider(&suggestion, span_of(*name));
    for (enum ordering ordering = 0; ordering <= ORDERING_SEQ_CST; ordering++)
        if (ordering_name(ordering))
            suggestion_consider(&suggestion, span_of(ordering_name(ordering)));
    for (enum sync_scope scope = 0; scope <= SYNC_CLUSTER; scope++)
        suggestion_consider(&suggestion, span_of(sync_scope_name(scope)));
    g_autofree char *hint = suggestion_phrase(&suggestion);
    g_autofree char *printable = text_printable(word);
    return g_strdup_printf("'%s' is not an operation, ordering, scope or address space%s", printable, hint);
}

/* "agent-one-as" is a scope and a flag. So is "one-as" in LLVM, but its scope is the default here too. */
static bool take_flag(struct sequence_query *query, struct span *word)
{
    size_t stem = word->length - MIN(word->length, strlen("-one-as"));
    if (span_is(span_between(word->start + stem, span_end(*word)), "-one-as")) {
        query->is_one_as = true;
        word->length = stem;
    }
    bool *flag = span_is(*word, "volatile")      ? &query->is_volatile
                 : span_is(*word, "nontemporal") ? &query->is_nontemporal
                 : span_is(*word, "one-as")      ? &query->is_one_as
                                                 : NULL;
    if (flag)
        *flag = true;
    return flag != NULL;
}

char *sequence_query_take(struct sequence_query *query, struct span word)
{
    struct span typed = word;
    if (take_flag(query, &word))
        return NULL;
    word = usual_name(word);
    /* As in LLVM's cmpxchg, a second ordering is the one for failure. */
    int *ordering = query->ordering == NOT_NAMED ? &query->ordering : &query->failure_ordering;
    int *fields[] = {&query->operation, ordering, &query->scope, &query->spaces, &query->spans_cus};
    int values[] = {index_of(word, operations), ordering_parse(word), sync_scope_parse(word),
                    address_spaces_parse(word), index_of(word, modes)};
    /* A number could be any of them. */
    for (size_t i = 0; i < G_N_ELEMENTS(fields) && word.length && !g_ascii_isdigit(*word.start); i++) {
        if (values[i] == NOT_NAMED)
            continue;
        if (*fields[i] != NOT_NAMED && *fields[i] != values[i])
            return g_strdup_printf("'%.*s' contradicts an earlier word", SPAN_ARGS(typed));
        *fields[i] = values[i];
        return NULL;
    }
    return unknown_word(typed);
}
