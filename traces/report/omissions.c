#include "traces/report/omissions.h"

#include "base/text.h"

static void append_amount(GString *out, unsigned members, unsigned kernels)
{
    if (kernels)
        g_string_append_printf(out, "%u kernel%s%s", kernels, plural(kernels), members ? " in " : "");
    if (members)
        g_string_append_printf(out, "%u code object%s", members, plural(members));
}

static char *describe_reason(const GArray *omissions, const char *reason)
{
    unsigned members = 0, kernels = 0, files = 0;
    for (unsigned i = 0; i < omissions->len; i++) {
        const struct omission *omission = &g_array_index(omissions, struct omission, i);
        if (g_str_equal(omission->reason, reason)) {
            members += omission->members;
            kernels += omission->kernels;
            files++;
        }
    }
    GString *text = g_string_new(NULL);
    g_string_printf(text, "undecided: not read: %s (", reason);
    append_amount(text, members, kernels);
    if (files > 1)
        g_string_append_printf(text, ", in this file and %u more", files - 1);
    return g_string_free(g_string_append(text, "); --target or --exclude leaves it out on purpose"), FALSE);
}

GArray *omissions_undecided(const GArray *omissions)
{
    GArray *merged = omissions_new();
    g_autoptr(GHashTable) reasons = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < omissions->len; i++) {
        struct omission omission = g_array_index(omissions, struct omission, i);
        if (omission.kind != OMISSION_UNKNOWN_TARGET || !g_hash_table_add(reasons, (void *)omission.reason))
            continue;
        g_autofree char *sentence = describe_reason(omissions, omission.reason);
        omission.reason = sentence;
        omissions_add(merged, omission);
    }
    return merged;
}

void omissions_describe_rest(const GArray *omissions, GString *out)
{
    static const char *const why[] = {[OMISSION_OTHER_TARGET] = "by --target",
                                      [OMISSION_EXCLUDED] = "by --exclude",
                                      [OMISSION_NO_CODE] = "with no machine code"};
    size_t before = out->len;
    for (unsigned kind = OMISSION_OTHER_TARGET; kind < G_N_ELEMENTS(why); kind++) {
        unsigned members = 0, lone_kernels = 0;
        for (unsigned i = 0; i < omissions->len; i++) {
            const struct omission *omission = &g_array_index(omissions, struct omission, i);
            members += omission->kind == kind ? omission->members : 0;
            lone_kernels += omission->kind == kind && !omission->members ? omission->kernels : 0;
        }
        if (!members && !lone_kernels)
            continue;
        append_amount(g_string_append(out, out->len == before ? "Left out: " : ", "), members, 0);
        append_amount(g_string_append(out, members && lone_kernels ? " and " : ""), 0, lone_kernels);
        g_string_append_printf(out, " %s", why[kind]);
    }
    if (out->len > before)
        g_string_append(out, ".\n");
}
