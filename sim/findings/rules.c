#include "sim/findings/rules.h"

#include "base/suggest.h"

const struct rule *rule_at(unsigned index)
{
    const struct rule *const *lists[] = {counters_rules, hazards_rules, order_rules, optional_rules,
                                         run_rules,      exec_rules,    litmus_rules};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const struct rule *const *rule = lists[i]; *rule; rule++)
            if (index-- == 0)
                return *rule;
    return NULL;
}

const struct rule *rule_find(struct span name)
{
    unsigned index = 0;
    while (rule_at(index) && !span_is(name, rule_at(index)->name))
        index++;
    return rule_at(index);
}

char *rule_complaint(struct span name)
{
    struct suggestion suggestion = suggestion_for(name);
    for (unsigned i = 0; rule_at(i); i++)
        suggestion_consider(&suggestion, span_of(rule_at(i)->name));
    g_autofree char *hint = suggestion_phrase(&suggestion);
    return g_strdup_printf("unknown rule '%.*s'%s", SPAN_ARGS(name),
                           *hint ? hint : "; 'wavesim explain' lists them");
}
