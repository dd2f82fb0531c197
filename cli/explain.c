#include "cli/cli.h"

#include "sim/findings/rules.h"

static const char *kind_of(const struct rule *rule)
{
    return rule->severity == SEVERITY_UNDECIDED ? "exit 3" : severity_name(rule->severity);
}

static void print_example(const char *heading, const char *code)
{
    if (!code)
        return;
    printf("\n%s:\n\n", heading);
    for (struct span rest = span_of(code), line; span_next_line(&rest, &line);)
        printf("    %.*s\n", SPAN_ARGS(line));
}

int command_explain(int argc, char **argv)
{
    const struct usage usage = {
        "[RULE]", "Describe a rule, with a wrong and a right example. With no rule, list them all.",
        "  wavesim explain\n  wavesim explain missing-wait\n", (const GOptionEntry *const[]){NULL}};
    if (!cli_parse(&usage, &argc, &argv))
        return STATUS_BAD_INPUT;
    if (argc > 2)
        return cli_fail("explain takes one rule");
    if (argc == 1) {
        for (unsigned i = 0; rule_at(i); i++)
            printf("%-21s %-8s %s\n", rule_at(i)->name, kind_of(rule_at(i)), rule_at(i)->summary);
        return STATUS_CLEAN;
    }
    const struct rule *rule = rule_find(span_of(argv[1]));
    if (!rule) {
        g_autofree char *complaint = rule_complaint(span_of(argv[1]));
        return cli_fail("%s", complaint);
    }
    printf("%s (%s): %s\n\n%s", rule->name, kind_of(rule), rule->summary, rule->explanation);
    print_example("Wrong", rule->wrong);
    print_example("Right", rule->right);
    return STATUS_CLEAN;
}
