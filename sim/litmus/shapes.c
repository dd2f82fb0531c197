#include "sim/litmus/shapes.h"

#include <stdbool.h>
#include <string.h>

/* A thread is a list of accesses, each a letter for its kind, its location, and the value that it writes or
 * is asked to have read. A capital synchronises, and a small letter is data. `x` is the data, if there is
 * any. */
static const struct test_shape {
    const char *name, *threads[4], *final;
    bool needs_seq_cst;
} shapes[] = {
    {"MP", {"wx1 Wy1", "Ry1 rx0"}},
    {"LB", {"rx1 Wy1", "Ry1 wx1"}},
    {"S", {"wx2 Wy1", "Ry1 wx1"}, "x=2"},
    {"WRC", {"Wx1", "Rx1 Wy1", "Ry1 rx0"}},
    {"ISA2", {"wx1 Wy1", "Ry1 Wz1", "Rz1 rx0"}},
    {"SB", {"Wx1 Ry0", "Wy1 Rx0"}, NULL, true},
    {"R", {"Wx1 Wy1", "Wy2 Rx0"}, "y=2", true},
    {"2+2W", {"Wx1 Wy2", "Wy1 Wx2"}, "x=1 /\\ y=1", true},
    {"RWC", {"Wx1", "Rx1 Ry0", "Wy1 Rx0"}, NULL, true},
    {"IRIW", {"Wx1", "Wy1", "Rx1 Ry0", "Ry1 Rx0"}, NULL, true},
};

enum access_form_in_shape { BY_LOAD_AND_STORE, BY_EXCHANGE, BY_COMPARE_EXCHANGE };

static const struct shape_style {
    const char *name, *release, *acquire; /* The orders of a write and of a read. */
    enum access_form_in_shape form;
    const char *release_fence, *acquire_fence;
    bool is_seq_cst;
} styles[] = {
    {"ra", "release", "acquire"},
    {"rmw", "release", "acquire", BY_EXCHANGE},
    {"cas", "acq_rel", "acq_rel", BY_COMPARE_EXCHANGE},
    {"fence", "relaxed", "relaxed", BY_LOAD_AND_STORE, "release", "acquire"},
    {"fence-ar", "relaxed", "relaxed", BY_LOAD_AND_STORE, "acq_rel", "acq_rel"},
    {"sc", "seq_cst", "seq_cst", .is_seq_cst = true},
    {"rmw-sc", "seq_cst", "seq_cst", BY_EXCHANGE, .is_seq_cst = true},
    {"fence-sc", "relaxed", "relaxed", BY_LOAD_AND_STORE, "seq_cst", "seq_cst", true},
};

enum shape_scope { AT_WORKGROUP, AT_CLUSTER, AT_AGENT, AT_SYSTEM };

/* With two scopes, the first two of three threads meet at the narrower. At system scope the last is on the
 * host. */
static const struct shape_setting {
    const char *name;
    enum shape_scope first, last;
    bool data_is_local, flags_are_local;
} settings[] = {
    {"workgroup", AT_WORKGROUP, AT_WORKGROUP},
    {"workgroup+lds", AT_WORKGROUP, AT_WORKGROUP, true, true},
    {"workgroup+lds-data", AT_WORKGROUP, AT_WORKGROUP, true, false},
    {"workgroup+lds-flag", AT_WORKGROUP, AT_WORKGROUP, false, true},
    {"agent", AT_AGENT, AT_AGENT},
    {"system", AT_SYSTEM, AT_SYSTEM},
    {"workgroup-agent", AT_WORKGROUP, AT_AGENT},
    {"workgroup-system", AT_WORKGROUP, AT_SYSTEM},
    {"agent-system", AT_AGENT, AT_SYSTEM},
    {"cluster", AT_CLUSTER, AT_CLUSTER},
    {"workgroup-cluster", AT_WORKGROUP, AT_CLUSTER},
    {"cluster-agent", AT_CLUSTER, AT_AGENT},
};

struct shape_variant {
    const struct test_shape *shape;
    const struct shape_style *style;
    const struct shape_setting *setting;
    bool has_plain_data, cu_mode, is_one_as;
    const struct target *target; /* NULL unless it has clusters. It then has no modes. */
};

static const char *const scope_words[] = {"memory_scope_work_group", "memory_scope_cluster",
                                          "memory_scope_device", "memory_scope_all_svm_devices"};

static void write_fence(const char *order, const char *scope, GString *out)
{
    if (order)
        g_string_append_printf(out, "  atomic_thread_fence(memory_order_%s, %s);\n", order, scope);
}

static void write_synchronising(const struct shape_style *style, const char *access, unsigned index,
                                const char *scope, GString *out)
{
    bool writes = *access == 'W';
    const char *order = writes ? style->release : style->acquire;
    write_fence(writes ? style->release_fence : NULL, scope, out);
    if (style->form == BY_COMPARE_EXCHANGE)
        g_string_append_printf(out,
                               "  r%u = %d;\n  atomic_compare_exchange_strong_explicit(%c, &r%u, %c, "
                               "memory_order_%s, memory_order_acquire",
                               index, !writes, access[1], index, access[2], order);
    else if (writes)
        g_string_append_printf(out, "  atomic_%s_explicit(%c, %c, memory_order_%s",
                               style->form ? "exchange" : "store", access[1], access[2], order);
    else
        g_string_append_printf(out, "  r%u = atomic_%s_explicit(%c, %smemory_order_%s", index,
                               style->form ? "fetch_or" : "load", access[1], style->form ? "0, " : "", order);
    g_string_append_printf(out, ", %s);\n", scope);
    write_fence(!writes || (style->is_seq_cst && access[3]) ? style->acquire_fence : NULL, scope, out);
}

static void write_data(const struct shape_variant *variant, const char *access, unsigned index, GString *out)
{
    const char *scope = scope_words[variant->setting->last];
    g_string_append(out, "  ");
    if (variant->has_plain_data && *access == 'w')
        g_string_append_printf(out, "*x = %c;\n", access[2]);
    else if (variant->has_plain_data)
        g_string_append_printf(out, "r%u = *x;\n", index);
    else if (*access == 'w')
        g_string_append_printf(out, "atomic_store_explicit(x, %c, memory_order_relaxed, %s);\n", access[2],
                               scope);
    else
        g_string_append_printf(out, "r%u = atomic_load_explicit(x, memory_order_relaxed, %s);\n", index,
                               scope);
}

static void write_thread(const struct shape_variant *variant, unsigned number, GString *out, GString *outcome)
{
    const struct shape_setting *setting = variant->setting;
    const char *accesses = variant->shape->threads[number], *flags = setting->flags_are_local ? "local " : "";
    bool is_last =
        number == G_N_ELEMENTS(variant->shape->threads) - 1 || !variant->shape->threads[number + 1];
    if (is_last && setting->last == AT_SYSTEM)
        g_string_append_printf(out, "P%u@host", number);
    else
        g_string_append_printf(out, "P%u@wg %u", number,
                               (is_last ? setting->last : setting->first) == AT_WORKGROUP ? 0 : number);
    if (setting->last == AT_CLUSTER || (setting->first == AT_CLUSTER && !is_last))
        g_string_append(out, ", cluster 0");
    g_string_append_printf(out, " (%sint* x, %sint* y, %sint* z) {\n  int r0, r1;\n",
                           setting->data_is_local ? "local " : "", flags, flags);
    for (unsigned index = 0; index < (strlen(accesses) + 1) / 4; index++) {
        const char *access = accesses + (size_t)4 * index;
        /* Plain data may be touched only once the flags have been seen, or the test would have a race. */
        bool is_guarded = variant->has_plain_data && index;
        g_string_append(out, is_guarded && *accesses == 'R' ? "  if (r0 != 1) return;\n" : "");
        if (g_ascii_islower(*access))
            write_data(variant, access, index, out);
        else
            write_synchronising(variant->style, access, index,
                                scope_words[number + index < 2 ? setting->first : setting->last], out);
        if (g_ascii_tolower(*access) == 'r')
            g_string_append_printf(outcome, "%s%u:r%u=%c", outcome->len ? " /\\ " : "", number, index,
                                   access[2]);
    }
    g_string_append(out, "}\n\n");
}

static void add_variant(const struct shape_variant *variant, GArray *tests)
{
    const struct test_shape *shape = variant->shape;
    const char *choice = variant->target ? variant->target->name : variant->cu_mode ? "cu" : "wgp";
    char *name = g_strdup_printf("%s+%s%s+%s%s+%s", shape->name, variant->style->name,
                                 variant->has_plain_data ? "+plain" : "", variant->setting->name,
                                 variant->is_one_as ? "+one-as" : "", choice);
    GString *text = g_string_new(NULL);
    g_autoptr(GString) outcome = g_string_new(shape->final);
    g_string_append_printf(text, "%s %s\n%s=%s\n\n{}\n\n", variant->is_one_as ? "OPENCL" : "C", name,
                           variant->target ? "Target" : "Mode", choice);
    for (unsigned number = 0; number < G_N_ELEMENTS(shape->threads) && shape->threads[number]; number++)
        write_thread(variant, number, text, outcome);
    g_string_append_printf(text, "~exists (%s)\n", outcome->str);
    g_array_append_val(tests, ((struct shape_test){name, g_string_free_to_bytes(text)}));
}

/* Leaves out what the language allows, and what would be the same test again. */
static bool is_meaningful(const struct shape_variant *variant)
{
    const struct shape_setting *setting = variant->setting;
    const struct test_shape *shape = variant->shape;
    bool has_data = g_ascii_islower(*shape->threads[0]);
    if ((shape->needs_seq_cst && !variant->style->is_seq_cst) || (variant->has_plain_data && !has_data))
        return false;
    if (variant->target ? variant->cu_mode : setting->first == AT_CLUSTER || setting->last == AT_CLUSTER)
        return false;
    if (setting->first != setting->last && !(has_data && shape->threads[2]))
        return false;
    if (variant->is_one_as && (variant->style->is_seq_cst || variant->style->release_fence ||
                               setting->data_is_local != setting->flags_are_local))
        return false;
    return !variant->cu_mode || setting->first == AT_WORKGROUP || !shape->threads[2];
}

static void clear_shape_test(void *test)
{
    g_free(((struct shape_test *)test)->name);
    g_bytes_unref(((struct shape_test *)test)->text);
}

GArray *litmus_shapes(const struct target *target)
{
    enum { PLAIN_DATA = 1, CU_MODE = 2, ONE_AS = 4, CHOICES = 8 };
    GArray *tests = g_array_new(FALSE, FALSE, sizeof(struct shape_test));
    g_array_set_clear_func(tests, clear_shape_test);
    for (const struct test_shape *shape = shapes; shape < shapes + G_N_ELEMENTS(shapes); shape++)
        for (const struct shape_style *style = styles; style < styles + G_N_ELEMENTS(styles); style++)
            for (unsigned i = 0; i < G_N_ELEMENTS(settings) * CHOICES; i++) {
                struct shape_variant variant = {shape,
                                                style,
                                                &settings[i / CHOICES],
                                                i & PLAIN_DATA,
                                                i & CU_MODE,
                                                i & ONE_AS,
                                                target && target->family == FAMILY_GFX125X ? target : NULL};
                if (is_meaningful(&variant))
                    add_variant(&variant, tests);
            }
    return tests;
}
