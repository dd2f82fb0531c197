#include "cli/exec/summary.h"

#include "base/json.h"
#include "base/sorted.h"
#include "cli/exec/child.h"
#include "traces/kernel_names.h"
#include "traces/report/text.h"

#include <inttypes.h>
#include <signal.h>

enum { KERNELS_LISTED = 10 };

struct launch_totals totals_of(const GPtrArray *records)
{
    struct launch_totals all = {0};
    for (unsigned i = 0; i < records->len; i++) {
        const struct launch_totals *totals = &((const struct kernel_record *)records->pdata[i])->totals;
        all.launches += totals->launches;
        all.cycles += totals->cycles;
        all.instructions += totals->instructions;
    }
    return all;
}

/* Untimed launches have no cycles. */
static uint64_t cost_of(struct launch_totals totals)
{
    return totals.cycles ? totals.cycles : totals.instructions;
}

static int compare_costs(const void *left, const void *right)
{
    const struct kernel_record *a = *(void *const *)left, *b = *(void *const *)right;
    return COMPARE(cost_of(b->totals), cost_of(a->totals));
}

/* The costliest first. */
static GPtrArray *launched_of(const GPtrArray *records)
{
    GPtrArray *launched = g_ptr_array_new();
    for (unsigned i = 0; i < records->len; i++)
        if (((const struct kernel_record *)records->pdata[i])->totals.launches)
            g_ptr_array_add(launched, records->pdata[i]);
    g_ptr_array_sort(launched, compare_costs);
    return launched;
}

void summary_append_profiles(const GPtrArray *records, GString *out)
{
    g_autoptr(GPtrArray) launched = launched_of(records);
    for (unsigned i = 0; i < launched->len; i++) {
        const struct kernel_record *record = launched->pdata[i];
        if (record->profile_text)
            g_string_append_printf(out, "%s\n", record->profile_text);
    }
}

void summary_append_text(const GPtrArray *records, const struct report_totals *found, int program_status,
                         GString *out)
{
    g_autoptr(GPtrArray) launched = launched_of(records);
    struct launch_totals all = totals_of(records);
    if (launched->len)
        g_string_append_printf(out, "%14s %9s  %s\n", all.cycles ? "cycles" : "instructions", "launches",
                               "kernel");
    for (unsigned i = 0; i < MIN(launched->len, KERNELS_LISTED); i++) {
        const struct kernel_record *record = launched->pdata[i];
        g_autofree char *title = kernel_name_shortened(record->verdict.kernel);
        g_string_append_printf(out, "%14" PRIu64 " %9" PRIu64 "  %s\n", cost_of(record->totals),
                               record->totals.launches, title);
        const char *bound = json_text(json_member(record->profile, "bound"), "text");
        if (bound)
            g_string_append_printf(out, "%28s%s\n", "", bound);
    }
    if (launched->len > KERNELS_LISTED)
        g_string_append_printf(out, "%26sand %u more\n", "", launched->len - KERNELS_LISTED);
    g_string_append_printf(out, "wavesim ran %" PRIu64 " launch%s of %u kernel%s%s:", all.launches,
                           all.launches == 1 ? "" : "es", launched->len, plural(launched->len),
                           all.launches && !all.cycles ? ", not timed" : "");
    struct report_totals so_far = *found;
    so_far.unlisted = 0; /* The report has yet to list any. */
    report_totals_append(&so_far, out);
    if (program_status > STATUS_OF_SIGNAL && program_status - STATUS_OF_SIGNAL <= SIGSYS)
        g_string_append_printf(out, "The program ended with status %d (%s).\n", program_status,
                               g_strsignal(program_status - STATUS_OF_SIGNAL));
    else if (program_status)
        g_string_append_printf(out, "The program ended with status %d.\n", program_status);
}

static void add_totals(cJSON *object, struct launch_totals totals)
{
    cJSON_AddNumberToObject(object, "launches", totals.launches);
    if (totals.cycles)
        cJSON_AddNumberToObject(object, "cycles", totals.cycles);
    cJSON_AddNumberToObject(object, "instructions", totals.instructions);
}

cJSON *summary_to_json(const GPtrArray *records, int program_status)
{
    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "program_status", program_status);
    add_totals(root, totals_of(records));
    cJSON *kernels = cJSON_AddArrayToObject(root, "kernels");
    g_autoptr(GPtrArray) launched = launched_of(records);
    for (unsigned i = 0; i < launched->len; i++) {
        const struct kernel_record *record = launched->pdata[i];
        cJSON *kernel = cJSON_CreateObject();
        cJSON_AddStringToObject(kernel, "kernel", record->verdict.kernel);
        cJSON_AddStringToObject(kernel, "target", record->verdict.target->name);
        add_totals(kernel, record->totals);
        if (record->profile)
            cJSON_AddItemToObject(kernel, "longest_launch", cJSON_Duplicate(record->profile, true));
        cJSON_AddItemToArray(kernels, kernel);
    }
    return root;
}
