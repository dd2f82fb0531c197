#include "sim/check/acceptance.h"

struct second_look {
    const struct program *program;
    const struct check_options *options;
    const struct policy *policy;
    GHashTable *verdicts; /* By function: those that are still to be settled. */
    bool *tolerated;      /* By statement. */
};

/* The findings of each of `functions`, a set, by function, when those at tolerated statements are not taken
 * as mended. */
static GHashTable *check_again(const struct second_look *look, GHashTable *functions)
{
    GHashTable *found = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    if (g_hash_table_size(functions) == 0)
        return found;
    struct program view = *look->program;
    view.tolerated = look->tolerated;
    struct check_options options = *look->options;
    options.only = functions;
    options.functions_done = NULL;
    g_autoptr(GArray) reports = check_program(&view, &options);
    for (unsigned i = 0; i < reports->len; i++) {
        const struct function_report *report = &g_array_index(reports, struct function_report, i);
        policy_apply(look->policy, look->program, report->findings);
        g_hash_table_insert(found, (void *)report->function, g_ptr_array_ref(report->findings));
    }
    return found;
}

static guint hash_fault(const void *finding)
{
    return ((const struct finding *)finding)->place.statement;
}

static gboolean is_same_fault(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    return a->rule == b->rule && a->place.statement == b->place.statement;
}

/* A set of the findings, in which those of one rule at one statement are equal. */
static GHashTable *faults_of(const GPtrArray *findings)
{
    GHashTable *faults = g_hash_table_new_full(hash_fault, is_same_fault, (GDestroyNotify)finding_free, NULL);
    for (unsigned i = 0; i < findings->len; i++)
        g_hash_table_add(faults, finding_ref(findings->pdata[i]));
    return faults;
}

static bool is_among(struct finding *finding, void *faults)
{
    return g_hash_table_contains(faults, finding);
}

static bool is_note(struct finding *finding, G_GNUC_UNUSED void *context)
{
    return finding->severity == SEVERITY_NOTE;
}

/* A warning that is given once a kernel is accepted by its count: a library has millions of such places. */
static bool is_counted(const GPtrArray *findings, const struct rule *rule)
{
    for (unsigned i = 0; i < findings->len; i++)
        if (((const struct finding *)findings->pdata[i])->rule == rule &&
            ((const struct finding *)findings->pdata[i])->repeats)
            return true;
    return false;
}

static bool may_hide_others(const GPtrArray *findings)
{
    for (unsigned i = 0; i < findings->len; i++) {
        const struct finding *finding = findings->pdata[i];
        if (finding->severity >= SEVERITY_WARNING && !finding->repeats)
            return true;
    }
    return false;
}

/* Those of the first check, and any more of `later`, which may be NULL. */
static GPtrArray *every_place(const struct verdict *verdict, const GPtrArray *later)
{
    GPtrArray *all = findings_new();
    for (unsigned i = 0; later && i < later->len; i++)
        if (!is_counted(verdict->findings, ((const struct finding *)later->pdata[i])->rule))
            g_ptr_array_add(all, finding_ref(later->pdata[i]));
    g_autoptr(GHashTable) known = faults_of(all);
    for (unsigned i = 0; i < verdict->findings->len; i++)
        if (!is_among(verdict->findings->pdata[i], known))
            g_ptr_array_add(all, finding_ref(verdict->findings->pdata[i]));
    findings_drop_if(all, is_note, NULL);
    findings_sort(all);
    return all;
}

/* Takes what is accepted out of the verdict, and out of `places`. Returns it as a set of faults. */
static GHashTable *accept(struct acceptance acceptance, struct verdict *verdict, GPtrArray *places)
{
    if (acceptance.records)
        baseline_record(acceptance.baseline, places);
    g_autoptr(GPtrArray) matched = acceptance.records ? NULL : baseline_match(acceptance.baseline, places);
    GHashTable *accepted = faults_of(matched ? matched : places);
    findings_drop_if(places, is_among, accepted);
    unsigned undecided = findings_count(verdict->findings, SEVERITY_UNDECIDED);
    verdict->in_baseline = findings_drop_if(verdict->findings, is_among, accepted);
    undecided -= findings_count(verdict->findings, SEVERITY_UNDECIDED);
    verdict->in_baseline -= undecided;
    verdict->is_undecided_in_baseline = undecided && !findings_count(verdict->findings, SEVERITY_UNDECIDED);
    return accepted;
}

static bool can_be_accepted(const GPtrArray *findings)
{
    return findings->len > findings_count(findings, SEVERITY_NOTE);
}

static void replace_findings(struct verdict *verdict, GPtrArray *findings)
{
    g_ptr_array_unref(verdict->findings);
    verdict->findings = g_ptr_array_ref(findings);
}

static bool is_of_accepted_rule(struct finding *finding, void *context)
{
    const GPtrArray *new_places = context;
    for (unsigned i = 0; i < new_places->len; i++)
        if (((const struct finding *)new_places->pdata[i])->rule == finding->rule)
            return false;
    return finding->severity != SEVERITY_NOTE;
}

/* Where some places are accepted and some are new, a last check words the new ones as it would have if the
 * others had been allowed by comments. */
static void word_what_is_new(const struct second_look *look, GHashTable *accepted_by_function)
{
    g_autoptr(GHashTable) found = check_again(look, look->verdicts);
    GHashTableIter next;
    g_hash_table_iter_init(&next, found);
    for (void *function, *findings; g_hash_table_iter_next(&next, &function, &findings);) {
        findings_drop_if(findings, is_among, g_hash_table_lookup(accepted_by_function, function));
        struct verdict *verdict = g_hash_table_lookup(look->verdicts, function);
        findings_drop_if(findings, is_of_accepted_rule, verdict->findings);
        if (can_be_accepted(findings))
            replace_findings(verdict, findings);
    }
}

static void tolerate(void *finding, G_GNUC_UNUSED void *value, void *tolerated)
{
    ((bool *)tolerated)[((const struct finding *)finding)->place.statement] = true;
}

static GHashTable *find_hidden(const struct second_look *look, bool is_wanted)
{
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    GHashTableIter next;
    g_hash_table_iter_init(&next, look->verdicts);
    for (void *function, *verdict; is_wanted && g_hash_table_iter_next(&next, &function, &verdict);)
        if (may_hide_others(((const struct verdict *)verdict)->findings))
            g_hash_table_add(functions, function);
    memset(look->tolerated, true, look->program->statement_count);
    GHashTable *found = check_again(look, functions);
    memset(look->tolerated, false, look->program->statement_count);
    return found;
}

static void settle(const struct second_look *look, struct acceptance acceptance)
{
    bool looks_again = baseline_has_every_place(acceptance.baseline);
    g_autoptr(GHashTable) later = find_hidden(look, looks_again);
    g_autoptr(GHashTable) accepted_by_function =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    GHashTableIter next;
    g_hash_table_iter_init(&next, look->verdicts);
    for (void *function, *verdict; g_hash_table_iter_next(&next, &function, &verdict);) {
        g_autoptr(GPtrArray) places = every_place(verdict, g_hash_table_lookup(later, function));
        GHashTable *accepted = accept(acceptance, verdict, places);
        g_hash_table_insert(accepted_by_function, function, accepted);
        if (looks_again && places->len && g_hash_table_size(accepted)) {
            replace_findings(verdict, places);
            g_hash_table_foreach(accepted, tolerate, look->tolerated);
        } else {
            g_hash_table_iter_remove(&next);
        }
    }
    word_what_is_new(look, accepted_by_function);
}

void check_verdicts_accepting(const struct program *program, const struct check_options *options,
                              const struct policy *policy, struct acceptance acceptance, GArray *verdicts,
                              struct problems *problems)
{
    g_autoptr(GArray) reports = check_program(program, options);
    unsigned first = verdicts->len;
    verdicts_add(verdicts, program, reports, policy, problems);
    g_autoptr(GHashTable) unsettled = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; acceptance.baseline && i < reports->len; i++) {
        struct verdict *verdict = &g_array_index(verdicts, struct verdict, first + i);
        if (can_be_accepted(verdict->findings))
            g_hash_table_insert(unsettled, (void *)g_array_index(reports, struct function_report, i).function,
                                verdict);
    }
    if (g_hash_table_size(unsettled) == 0)
        return;
    g_autofree bool *tolerated = g_new(bool, program->statement_count);
    settle(&(struct second_look){program, options, policy, unsettled, tolerated}, acceptance);
}
