#include "cli/policy_options.h"

#include "cli/cli.h"

void policy_flags_init(struct policy_flags *flags)
{
    *flags = (struct policy_flags){{
        {"allow", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->allowed, "Drop a rule's findings", "RULE"},
        {"severity", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->severities,
         "Make a rule an error, warning or note", "RULE=LEVEL"},
    }};
}

bool policy_flags_finish(struct policy_flags *flags)
{
    g_autofree char *complaint = policy_read(&flags->policy, (const char *const *)flags->allowed,
                                             (const char *const *)flags->severities);
    return !complaint || !cli_fail("%s", complaint);
}

void policy_flags_clear(struct policy_flags *flags)
{
    g_strfreev(flags->allowed);
    g_strfreev(flags->severities);
    policy_clear(&flags->policy);
}
