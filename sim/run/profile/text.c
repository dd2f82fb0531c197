#include "sim/run/profile/text.h"

#include "base/sorted.h"
#include "sim/run/profile/words.h"
#include "traces/user_source.h"

#include <inttypes.h>

enum { COSTLIEST = 5, COSTLIEST_WASTES = 10 };
/* Where an instruction stands in a row, and what is said of it below. */
enum { REMARK_INDENT = 29 };

static double percent_of_time(const struct profile *profile, double cycles)
{
    return 100 * part_of(cycles, (double)profile->wave_cycles);
}

static void append_statement(const struct program *program, uint32_t statement, GString *out)
{
    g_autofree char *text = statement_text(program, statement);
    append_place(program, statement, out);
    g_string_append_printf(out, ": %s\n", text);
}

static void append_occupancy(const struct profile *profile, GString *out)
{
    g_string_append_printf(out, "\nOccupancy, in waves a SIMD\n  %.3g on average, and at most %.3g of %u, ",
                           profile_waves_per_simd(profile), profile->occupancy.most,
                           profile->machine.waves_per_simd);
    append_occupancy_limit(profile, out);
    g_string_append_c(out, '\n');
}

static void append_resources(const struct profile *profile, GString *out)
{
    g_string_append(out, "\nUnits, and how busy they were\n");
    for (enum resource resource = RESOURCE_DISPATCHER; resource < RESOURCE_COUNT; resource++) {
        double demand = (double)profile->demand[resource], percent = 100 * profile_busy(profile, resource);
        double to_rate = profile->machine.clock_mhz / 1000.0;
        if (resource == RESOURCE_GL0 && profile->demand[RESOURCE_GL1] > 0)
            g_string_append(out, "\nBytes moved, against each level's peak\n");
        if (demand > 0 && !resource_carries_bytes(resource))
            g_string_append_printf(out, "  %-25s %5.1f%%\n", resource_name(resource), percent);
        else if (demand > 0)
            g_string_append_printf(out, "  %-12s %12.0f %5.1f%%  %.0f of %.0f GB/s\n",
                                   resource_name(resource), demand, percent,
                                   part_of(demand, (double)profile->cycles) * to_rate,
                                   resource_peak(&profile->machine, resource) * to_rate);
    }
}

static void append_stalls(const struct profile *profile, GString *out)
{
    uint64_t total = 0;
    for (unsigned reason = 0; reason < ACTIVITY_ISSUE; reason++)
        total += profile->stalls[reason];
    if (total > 0)
        g_string_append(out, "\nStall cycles, over all waves\n");
    for (unsigned reason = 0; reason < ACTIVITY_ISSUE; reason++)
        if (profile->stalls[reason] > 0)
            g_string_append_printf(out, "  %-12s %12" PRIu64 " %5.1f%%\n",
                                   stall_name(profile->program, reason), profile->stalls[reason],
                                   100.0 * profile->stalls[reason] / total);
}

/* For elements that begin with their statement. */
static int compare_statements(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return COMPARE(a, b);
}

/* The rows of a table: all, in the order of the program, or the first few. */
static GArray *rows_of(GArray *costs, bool all)
{
    GArray *rows = g_array_new(FALSE, FALSE, g_array_get_element_size(costs));
    g_array_append_vals(rows, costs->data, all ? costs->len : MIN(costs->len, COSTLIEST));
    if (all)
        g_array_sort(rows, compare_statements);
    return rows;
}

static void append_waits(const struct profile *profile, bool all, GString *out)
{
    g_autoptr(GArray) waits = rows_of(profile->waits, all);
    for (unsigned i = 0; i < waits->len; i++) {
        const struct wait_cost *cost = &g_array_index(waits, struct wait_cost, i);
        if (!all && cost->cycles == 0)
            break;
        if (i == 0)
            g_string_append_printf(out, "\n%s\n  %12s %10s\n", all ? "Waits" : "Costliest waits", "cycles",
                                   "times");
        g_string_append_printf(out, "  %12" PRIu64 " %10" PRIu64 "  ", cost->cycles, cost->executions);
        append_statement(profile->program, cost->statement, out);
        enum resource queue;
        uint32_t held_by = profile_blame(profile, cost, &queue);
        if (held_by == NO_STATEMENT)
            continue;
        g_string_append_printf(out, "%*sheld by ", REMARK_INDENT, "");
        append_statement(profile->program, held_by, out);
        if (queue)
            g_string_append_printf(out, "%*swhich fills the queue for %s\n", REMARK_INDENT, "",
                                   resource_name(queue));
    }
}

static void append_heading(const char *heading, GString *out)
{
    g_string_append_printf(out, "\n%s\n  %12s %10s\n", heading, "cycles", "share");
}

static void append_cost(const struct profile *profile, double cycles, GString *out)
{
    g_string_append_printf(out, "  %12.0f %9.1f%%  ", cycles, percent_of_time(profile, cycles));
}

static void append_instructions(const struct profile *profile, bool all, GString *out)
{
    g_autoptr(GArray) rows = rows_of(profile->instructions, all);
    for (unsigned i = 0; i < rows->len; i++) {
        const struct instruction_cost *cost = &g_array_index(rows, struct instruction_cost, i);
        if (i == 0)
            append_heading(all ? "Instructions" : "Costliest instructions", out);
        append_cost(profile, cost->cycles, out);
        append_statement(profile->program, cost->statement, out);
    }
}

static void append_source_lines(const struct profile *profile, bool all, GString *out)
{
    g_autoptr(GArray) lines = profile_by_source(profile);
    for (unsigned i = 0; i < lines->len && (all || i < COSTLIEST); i++) {
        const struct source_cost *cost = &g_array_index(lines, struct source_cost, i);
        g_autofree char *name = source_name(profile->program, cost->file),
                        *quote = source_quote(name, cost->line);
        if (i == 0)
            append_heading(all ? "Source lines" : "Costliest source lines", out);
        append_cost(profile, cost->cycles, out);
        g_string_append_printf(out, "%s:%u%s%s\n", name, cost->line, quote ? ": " : "",
                               quote ? g_strstrip(quote) : "");
    }
}

static void append_waste(const struct waste *waste, GString *out)
{
    g_string_append_printf(out, "%*s", REMARK_INDENT, "");
    if (waste->kind == WASTE_UNCOALESCED)
        g_string_append_printf(out, "is uncoalesced: it touches %.3g lines where %.3g would do\n",
                               waste->taken, waste->needed);
    else if (waste->kind == WASTE_LDS_BANKS)
        g_string_append_printf(out, "has LDS bank conflicts: it takes %.3g passes where %.3g would do\n",
                               waste->taken, waste->needed);
    else if (waste->kind == WASTE_VGPR_BANKS)
        g_string_append_printf(out, "has a VGPR bank conflict: it takes %.3g cycles where %.3g would do\n",
                               waste->taken, waste->needed);
    else if (waste->kind == WASTE_SCRATCH)
        g_string_append(out, "goes to scratch memory, for a spill or an array that is not in registers\n");
    else if (waste->taken > waste->needed)
        g_string_append_printf(out, "contends: %.3g of its lanes take turns on one word\n",
                               waste->taken / waste->needed);
    else
        g_string_append(out, "contends: waves take turns on a few lines\n");
}

static void append_wastes(const struct profile *profile, bool all, GString *out)
{
    unsigned count = all ? profile->wastes->len : MIN(profile->wastes->len, COSTLIEST_WASTES);
    for (unsigned i = 0; i < count; i++) {
        const struct waste *waste = &g_array_index(profile->wastes, struct waste, i);
        if (i == 0)
            append_heading("Avoidable work", out);
        append_cost(profile, waste->cycles, out);
        append_statement(profile->program, waste->statement, out);
        append_waste(waste, out);
    }
    if (count < profile->wastes->len)
        g_string_append_printf(out, "%*sand %u more, which --all-costs lists\n", REMARK_INDENT - 2, "",
                               profile->wastes->len - count);
}

static void append_slack(const struct profile *profile, GString *out)
{
    unsigned idle = 0;
    g_string_append(out,
                    "\nWaits that are stronger than needed, and what loosening each saves of the launch\n");
    for (unsigned i = 0; i < profile->slack->len; i++) {
        const struct slack_wait *wait = &g_array_index(profile->slack, struct slack_wait, i);
        idle += !wait->is_measured;
        if (!wait->is_measured)
            continue;
        g_string_append_printf(out, "  %12" PRId64 " %9.1f%%  ", wait->saved,
                               100 * part_of((double)wait->saved, (double)profile->cycles));
        append_statement(profile->program, wait->statement, out);
        g_string_append_printf(out, "%*s%s%s%s\n", REMARK_INDENT, "", *wait->enough ? "as " : "left out",
                               wait->enough, wait->breaks ? ", but the run then goes wrong: keep it" : "");
    }
    if (idle > 0)
        g_string_append_printf(out, "  %u never held a wave in this run\n", idle);
    else if (profile->slack->len == 0)
        g_string_append(out, "  none\n");
}

static void append_caches(const struct profile *profile, GString *out)
{
    const char *heading = "\nCache hits, in lines\n";
    for (unsigned level = 0; level < TRACE_LEVEL_COUNT; level++) {
        const struct cache_use *use = &profile->caches[level];
        if (use->hits + use->misses == 0)
            continue;
        g_string_append_printf(out, "%s  %-12s %12" PRIu64 " %5.1f%% of %" PRIu64 "\n", heading,
                               trace_level_names[level], use->hits,
                               100.0 * use->hits / (use->hits + use->misses), use->hits + use->misses);
        heading = "";
    }
    if (profile->lds_accesses > 0)
        g_string_append_printf(out, "\nLDS: %" PRIu64 " accesses, %" PRIu64 " cycles of bank conflicts\n",
                               profile->lds_accesses, profile->lds_conflict_cycles);
}

void profile_append_text(const struct profile *profile, unsigned listing, GString *out)
{
    append_occupancy(profile, out);
    append_resources(profile, out);
    append_caches(profile, out);
    append_stalls(profile, out);
    append_waits(profile, listing & LIST_ALL_WAITS, out);
    append_instructions(profile, listing & LIST_ALL_COSTS, out);
    append_source_lines(profile, listing & LIST_ALL_COSTS, out);
    append_wastes(profile, listing & LIST_ALL_COSTS, out);
    if (profile->slack)
        append_slack(profile, out);
}
