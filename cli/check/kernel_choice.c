#include "cli/check/kernel_choice.h"

#include "cli/cli.h"
#include "isa/selection.h"

void kernel_choice_init(struct kernel_choice *choice)
{
    *choice = (struct kernel_choice){{
        {"kernel", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &choice->wanted,
         "Check only these; * and ? are wildcards", "NAME"},
        {"exclude", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &choice->excluded,
         "Leave out the files, folders, kernels or targets that match", "PATTERN"},
    }};
}

void kernel_choice_begin(struct kernel_choice *choice)
{
    choice->matches = g_new0(int, choice->wanted ? g_strv_length(choice->wanted) : 0);
}

void kernel_choice_clear(struct kernel_choice *choice)
{
    g_strfreev(choice->wanted);
    g_strfreev(choice->excluded);
    g_free(choice->matches);
}

void kernel_choice_note(struct kernel_choice *choice, const struct program *program, GArray *omissions)
{
    struct omission excluded = {OMISSION_EXCLUDED, program->path, "", "kernels that --exclude names"};
    for (unsigned i = 0; i < program->functions->len; i++) {
        const struct function *function = program_function(program, i);
        bool is_wanted = !choice->wanted;
        for (unsigned k = 0; choice->wanted && choice->wanted[k]; k++) {
            if (function_is_called(function, choice->wanted[k])) {
                g_atomic_int_set(&choice->matches[k], 1);
                is_wanted = true;
            }
        }
        excluded.kernels +=
            is_wanted && function_matches_any(function, (const char *const *)choice->excluded);
    }
    if (excluded.kernels)
        omissions_add(omissions, excluded);
}

bool kernel_choice_complain(const struct kernel_choice *choice)
{
    bool has_complained = false;
    for (unsigned k = 0; choice->wanted && choice->wanted[k]; k++)
        if (!choice->matches[k])
            has_complained = cli_fail("no kernel matches --kernel '%s'", choice->wanted[k]);
    return has_complained;
}
