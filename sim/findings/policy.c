#include "sim/findings/policy.h"

#include "sim/findings/rules.h"

static char *find_adjustable(struct span name, const struct rule **rule)
{
    *rule = rule_find(span_trim(name));
    if (*rule == &rule_undecided)
        return g_strdup("what is undecided cannot be passed; to go on regardless, accept exit status 3");
    return *rule ? NULL : rule_complaint(span_trim(name));
}

static GHashTable *made(GHashTable **table)
{
    return *table ? *table : (*table = g_hash_table_new(NULL, NULL));
}

static char *allow(struct policy *policy, const char *names)
{
    g_auto(GStrv) list = g_strsplit(names, ",", -1);
    for (char **name = list; *name; name++) {
        const struct rule *rule;
        char *complaint = find_adjustable(span_of(*name), &rule);
        if (complaint)
            return complaint;
        g_hash_table_add(made(&policy->allowed), (void *)rule);
    }
    return NULL;
}

static char *set_severity(struct policy *policy, const char *setting)
{
    static const enum severity choices[] = {SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE};
    const char *equals = strchr(setting, '=');
    for (size_t i = 0; equals && i < G_N_ELEMENTS(choices); i++) {
        if (!span_is(span_trim(span_of(equals + 1)), severity_name(choices[i])))
            continue;
        const struct rule *rule;
        char *complaint = find_adjustable(span_between(setting, equals), &rule);
        if (!complaint)
            g_hash_table_insert(made(&policy->severities), (void *)rule, GINT_TO_POINTER(choices[i]));
        return complaint;
    }
    return g_strdup_printf("expected RULE=error, RULE=warning or RULE=note, not '%s'", setting);
}

char *policy_read(struct policy *policy, const char *const *allowed, const char *const *severities)
{
    char *complaint = NULL;
    for (; allowed && *allowed && !complaint; allowed++)
        complaint = allow(policy, *allowed);
    for (; severities && *severities && !complaint; severities++)
        complaint = set_severity(policy, *severities);
    return complaint;
}

void policy_clear(struct policy *policy)
{
    g_clear_pointer(&policy->allowed, g_hash_table_unref);
    g_clear_pointer(&policy->severities, g_hash_table_unref);
}

bool policy_allows(const struct policy *policy, const struct program *program, const struct rule *rule,
                   uint32_t statement)
{
    return (policy->allowed && g_hash_table_contains(policy->allowed, rule)) ||
           (rule != &rule_undecided && statement != NO_STATEMENT &&
            program_allows(program, statement, rule->name));
}

void policy_check_comments(const struct program *program, struct problems *problems)
{
    for (unsigned i = 0; i < program->allowances->len && !problems_full(problems); i++) {
        const struct allowance *allowance = &g_array_index(program->allowances, struct allowance, i);
        const struct rule *rule;
        g_autofree char *complaint = find_adjustable(span_of(allowance->rule), &rule);
        if (!complaint || !allowance->line)
            continue;
        struct source_line line = program_source_line(program, allowance->line);
        problems_add_at(problems, line.source->path, line.number, line.text, (struct span){0}, "%s",
                        complaint);
    }
}

struct policy_use {
    const struct policy *policy;
    const struct program *program;
};

static bool apply_to(struct finding *finding, void *context)
{
    const struct policy_use *use = context;
    void *severity;
    finding->is_mild = finding->severity < finding->rule->severity;
    if (use->policy->severities &&
        g_hash_table_lookup_extended(use->policy->severities, finding->rule, NULL, &severity))
        finding->severity = GPOINTER_TO_INT(severity);
    return policy_allows(use->policy, use->program, finding->rule, finding->place.statement);
}

unsigned policy_apply(const struct policy *policy, const struct program *program, GPtrArray *findings)
{
    return findings_drop_if(findings, apply_to, &(struct policy_use){policy, program});
}
