#include "isa/binary/unpacking.h"

void unpacking_pass_over(struct unpacking *unpacking, const char *what)
{
    GPtrArray *names = unpacking->passed_over;
    if (names->len < PROBLEM_LIMIT && !g_ptr_array_find_with_equal_func(names, what, g_str_equal, NULL))
        g_ptr_array_add(names, g_strdup(what));
}

/* A generic target's code runs on every processor of its kind. */
static bool runs_on(const struct target *built_for, const struct target *processor)
{
    const unsigned kind = TARGET_AGPRS | TARGET_GFX942;
    return built_for == processor ||
           (g_str_has_suffix(built_for->name, "-generic") && built_for->family == processor->family &&
            (built_for->features & kind) == (processor->features & kind));
}

bool unpacking_selects(struct unpacking *unpacking, const char *target_id)
{
    const struct target *wanted = unpacking->reading.options->target,
                        *target = target_find(span_of(target_id));
    if (!wanted || (target && runs_on(target, wanted)))
        return true;
    g_autofree char *what = g_strconcat("code for ", target_id, NULL);
    unpacking_pass_over(unpacking, what);
    return false;
}
