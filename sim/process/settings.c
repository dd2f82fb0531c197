#include "sim/process/settings.h"

#include <glib.h>

/* Paths are bytes, and an empty one stands for none. */
#define SETTINGS_TYPE "(ayayayayayayaayaayaayttttdbbbb)"
#define SETTINGS_FORMAT "(^ay^ay^ay^ay^ay^ay^aay^aay^aayttttdbbbb)"

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static const char *const *or_none(char *const *list)
{
    static const char *const none[] = {NULL};
    return list ? (const char *const *)list : none;
}

char *exec_settings_format(const struct exec_settings *settings)
{
    g_autoptr(GVariant) all = g_variant_ref_sink(g_variant_new(
        SETTINGS_FORMAT, settings->journal, or_empty(settings->target), or_empty(settings->machine),
        or_empty(settings->llvm), or_empty(settings->trace), or_empty(settings->launch_file),
        or_none(settings->kernels), or_none(settings->allowed), or_none(settings->severities), settings->seed,
        settings->schedules, settings->max_instructions, settings->chosen_launch, settings->max_idle_seconds,
        settings->no_shortcuts, settings->slack, settings->all_costs, settings->timed));
    return g_variant_print(all, FALSE);
}

bool exec_settings_parse(const char *text, struct exec_settings *settings)
{
    g_autoptr(GVariant) all = g_variant_parse(G_VARIANT_TYPE(SETTINGS_TYPE), text, NULL, NULL, NULL);
    if (!all)
        return false;
    g_variant_get(all, SETTINGS_FORMAT, &settings->journal, &settings->target, &settings->machine,
                  &settings->llvm, &settings->trace, &settings->launch_file, &settings->kernels,
                  &settings->allowed, &settings->severities, &settings->seed, &settings->schedules,
                  &settings->max_instructions, &settings->chosen_launch, &settings->max_idle_seconds,
                  &settings->no_shortcuts, &settings->slack, &settings->all_costs, &settings->timed);
    char **optional[] = {&settings->target, &settings->machine, &settings->llvm, &settings->trace,
                         &settings->launch_file};
    for (size_t i = 0; i < G_N_ELEMENTS(optional); i++)
        if (!**optional[i])
            g_clear_pointer(optional[i], g_free);
    if (!*settings->kernels)
        g_clear_pointer(&settings->kernels, g_strfreev);
    return true;
}

void exec_settings_clear(struct exec_settings *settings)
{
    g_free(settings->journal);
    g_free(settings->target);
    g_free(settings->machine);
    g_free(settings->llvm);
    g_free(settings->trace);
    g_free(settings->launch_file);
    g_strfreev(settings->kernels);
    g_strfreev(settings->allowed);
    g_strfreev(settings->severities);
}
