#include "sim/run/report.h"

#include <inttypes.h>

enum { COSTLIEST_WAITS = 5 };

static const char *reason_name(const struct run_result *result, unsigned reason)
{
    static const char *const names[ACTIVITY_ISSUE] = {[STALL_BARRIER] = "barrier",
                                                      [STALL_DEPENDENCY] = "dependency",
                                                      [STALL_BUSY] = "busy",
                                                      [STALL_OTHER] = "branch"};
    return reason <= COUNTER_TENSOR ? counter_name(result->program->target, reason) : names[reason];
}

/* 0 in a code object. */
static uint32_t line_of(const struct program *program, uint32_t statement)
{
    uint32_t line = program->statements[statement].line;
    return line ? program_source_line(program, line).number : 0;
}

static uint32_t offset_of(const struct program *program, uint32_t statement)
{
    return program->statements[statement].address -
           program->statements[program_function_at(program, statement)->first].address;
}

static char *text_of_statement(const struct program *program, uint32_t statement)
{
    return text_printable(instruction_text(program->statements[statement].instruction));
}

static void append_statement(const struct program *program, uint32_t statement, GString *out)
{
    g_autofree char *text = text_of_statement(program, statement);
    if (line_of(program, statement))
        g_string_append_printf(out, "line %u: %s", line_of(program, statement), text);
    else
        g_string_append_printf(out, "+0x%x: %s", offset_of(program, statement), text);
}

static void append_sides(const uint32_t sides[3], GString *out)
{
    unsigned count = sides[2] > 1 ? 3 : sides[1] > 1 ? 2 : 1;
    for (unsigned axis = 0; axis < count; axis++)
        g_string_append_printf(out, "%s%u", axis ? "," : "", sides[axis]);
}

static void append_launch(const struct run_result *result, GString *out)
{
    const struct function *kernel = result->kernel;
    g_autofree char *title = text_printable(span_of(*kernel->title ? kernel->title : result->program->path));
    g_string_append_printf(out, "%s on %s (%s%s): grid ", title, result->machine.name,
                           result->program->target->name, result->program->target_assumed ? " assumed" : "");
    append_sides(result->grid, out);
    g_string_append(out, ", block ");
    append_sides(result->block, out);
    g_string_append_printf(out, ", %u wave%s of %d", result->waves, result->waves == 1 ? "" : "s",
                           kernel->wave64 ? 64 : 32);
    if (machine_cus_per_wgp(&result->machine) > 1)
        g_string_append_printf(out, ", %s mode",
                               kernel->descriptor.field[DESCRIPTOR_WGP_MODE] ? "WGP" : "CU");
    if (result->seed)
        g_string_append_printf(out, ", seed %" PRIu64, result->seed);
    g_string_append_c(out, '\n');
    if (result->larger_block)
        g_string_append_printf(out, "No --block: %u work-items are assumed, though the kernel allows %u.\n",
                               result->block[0], result->larger_block);
    if (result->arguments_assumed)
        g_string_append(out, "No --arg: values are zero, each pointer has zeroed memory of its own, and all "
                             "of LDS may be used.\n");
    if (result->finished && result->statements_run < kernel->end - kernel->first)
        g_string_append_printf(
            out,
            "Only the %u of its %u instructions that ran were judged; `wavesim check` takes every path.\n",
            result->statements_run, kernel->end - kernel->first);
}

static void append_stalls(const struct run_result *result, GString *out)
{
    uint64_t total = 0;
    for (unsigned reason = 0; reason < ACTIVITY_ISSUE; reason++)
        total += result->stalls[reason];
    if (total > 0)
        g_string_append(out, "\nStall cycles, over all waves\n");
    for (unsigned reason = 0; reason < ACTIVITY_ISSUE; reason++)
        if (result->stalls[reason] > 0)
            g_string_append_printf(out, "  %-12s %12" PRIu64 " %5.1f%%\n", reason_name(result, reason),
                                   result->stalls[reason], 100.0 * result->stalls[reason] / total);
}

static int compare_statements(const void *left, const void *right)
{
    const struct wait_cost *a = left, *b = right;
    return (a->statement > b->statement) - (a->statement < b->statement);
}

static void append_waits(const struct run_result *result, bool all, GString *out)
{
    g_autoptr(GArray) waits = g_array_copy(result->waits);
    if (all)
        g_array_sort(waits, compare_statements);
    for (unsigned i = 0; i < waits->len; i++) {
        const struct wait_cost *cost = &g_array_index(waits, struct wait_cost, i);
        if (!all && (i == COSTLIEST_WAITS || cost->cycles == 0))
            break;
        if (i == 0)
            g_string_append_printf(out, "\n%s\n  %12s %10s\n", all ? "Waits" : "Costliest waits", "cycles",
                                   "times");
        g_string_append_printf(out, "  %12" PRIu64 " %10" PRIu64 "  ", cost->cycles, cost->executions);
        append_statement(result->program, cost->statement, out);
        if (cost->held_by != NO_STATEMENT) {
            g_string_append_printf(out, "\n%29sheld by ", "");
            append_statement(result->program, cost->held_by, out);
        }
        g_string_append_c(out, '\n');
    }
}

static void append_caches(const struct run_result *result, GString *out)
{
    const char *heading = "\nCache hits, in lines\n";
    for (unsigned level = 0; level < TRACE_LEVEL_COUNT; level++) {
        const struct cache_use *use = &result->caches[level];
        if (use->hits + use->misses == 0)
            continue;
        g_string_append_printf(out, "%s  %-12s %12" PRIu64 " %5.1f%% of %" PRIu64 "\n", heading,
                               trace_level_names[level], use->hits,
                               100.0 * use->hits / (use->hits + use->misses), use->hits + use->misses);
        heading = "";
    }
    if (result->lds_accesses > 0)
        g_string_append_printf(out, "\nLDS: %" PRIu64 " accesses, %" PRIu64 " cycles of bank conflicts\n",
                               result->lds_accesses, result->lds_conflict_cycles);
}

static void append_printed(const char *heading, const GString *printed, GString *out)
{
    if (printed->len)
        g_string_append_printf(out, "\n%s\n", heading);
    for (struct span rest = {printed->str, printed->len}, line; span_next_line(&rest, &line);) {
        g_autofree char *text = text_printable(line);
        g_string_append_printf(out, "  | %s\n", text);
    }
}

void run_report_text(const struct run_result *result, bool all_waits, GString *out)
{
    append_launch(result, out);
    g_string_append(out, result->finished ? "" : "Stopped after ");
    if (!result->is_untimed)
        g_string_append_printf(out, "%" PRIu64 " cycles (%.2f us), ", result->cycles,
                               (double)result->cycles / result->machine.clock_mhz);
    g_string_append_printf(out, "%" PRIu64 " instructions%s\n", result->instructions,
                           result->is_untimed ? ", not timed" : "");
    if (!result->is_untimed && machine_is_guessed(&result->machine))
        g_string_append(out, "No timing is published for this GPU, so its cycles are guesses.\n");
    if (result->schedules > 1)
        g_string_append_printf(
            out, "The findings are those of %u schedules, and the figures those of the first.\n",
            result->schedules);
    append_printed("Printed", result->output.standard, out);
    append_printed("Printed as an error", result->output.error, out);
    append_stalls(result, out);
    append_waits(result, all_waits, out);
    append_caches(result, out);
}

static cJSON *statement_to_json(const struct program *program, uint32_t statement)
{
    cJSON *object = cJSON_CreateObject();
    g_autofree char *text = text_of_statement(program, statement);
    cJSON_AddNumberToObject(object, "line", line_of(program, statement));
    if (!line_of(program, statement))
        cJSON_AddNumberToObject(object, "offset", offset_of(program, statement));
    cJSON_AddStringToObject(object, "instruction", text);
    return object;
}

static void add_waits(const struct run_result *result, cJSON *list)
{
    for (unsigned i = 0; i < result->waits->len; i++) {
        const struct wait_cost *cost = &g_array_index(result->waits, struct wait_cost, i);
        cJSON *wait = statement_to_json(result->program, cost->statement);
        cJSON_AddNumberToObject(wait, "cycles", cost->cycles);
        cJSON_AddNumberToObject(wait, "executions", cost->executions);
        cJSON_AddStringToObject(wait, "reason", reason_name(result, cost->reason));
        if (cost->held_by != NO_STATEMENT)
            cJSON_AddItemToObject(wait, "held_by", statement_to_json(result->program, cost->held_by));
        cJSON_AddItemToArray(list, wait);
    }
}

static void add_caches(const struct run_result *result, cJSON *caches)
{
    for (unsigned level = TRACE_SCALAR_CACHE; level <= TRACE_MALL; level++) {
        const struct cache_use *use = &result->caches[level];
        cJSON *cache = cJSON_AddObjectToObject(caches, trace_level_names[level]);
        cJSON_AddNumberToObject(cache, "hits", use->hits);
        cJSON_AddNumberToObject(cache, "misses", use->misses);
        if (use->hits + use->misses > 0)
            cJSON_AddNumberToObject(cache, "hit_rate", (double)use->hits / (use->hits + use->misses));
    }
}

static void add_sides(cJSON *root, const char *name, const uint32_t sides[3])
{
    cJSON_AddItemToObject(root, name, cJSON_CreateDoubleArray((double[]){sides[0], sides[1], sides[2]}, 3));
}

static void add_printed(cJSON *root, const char *name, const GString *printed)
{
    g_autofree char *text = g_utf8_make_valid(printed->str, printed->len);
    if (printed->len)
        cJSON_AddStringToObject(root, name, text);
}

cJSON *run_report_json(const struct run_result *result)
{
    cJSON *root = cJSON_CreateObject();
    g_autofree char *title = text_printable(span_of(result->kernel->title));
    cJSON_AddStringToObject(root, "kernel", title);
    cJSON_AddStringToObject(root, "target", result->program->target->name);
    cJSON_AddBoolToObject(root, "target_assumed", result->program->target_assumed);
    cJSON_AddStringToObject(root, "machine", result->machine.name);
    add_sides(root, "grid", result->grid);
    add_sides(root, "block", result->block);
    cJSON_AddNumberToObject(root, "waves", result->waves);
    cJSON_AddBoolToObject(root, "arguments_assumed", result->arguments_assumed);
    cJSON_AddBoolToObject(root, "finished", result->finished);
    cJSON_AddNumberToObject(root, "schedules", result->schedules);
    cJSON_AddNumberToObject(root, "shares", result->shares);
    cJSON_AddBoolToObject(root, "timed", !result->is_untimed);
    cJSON_AddBoolToObject(root, "timing_guessed", machine_is_guessed(&result->machine));
    cJSON_AddNumberToObject(root, "cycles", result->cycles);
    cJSON_AddNumberToObject(root, "instructions", result->instructions);
    add_printed(root, "stdout", result->output.standard);
    add_printed(root, "stderr", result->output.error);

    cJSON *stalls = cJSON_AddObjectToObject(root, "stalls");
    for (unsigned reason = 0; reason < ACTIVITY_ISSUE; reason++)
        if (reason_name(result, reason))
            cJSON_AddNumberToObject(stalls, reason_name(result, reason), result->stalls[reason]);
    add_waits(result, cJSON_AddArrayToObject(root, "waits"));
    add_caches(result, cJSON_AddObjectToObject(root, "caches"));
    cJSON *lds = cJSON_AddObjectToObject(root, "lds");
    cJSON_AddNumberToObject(lds, "accesses", result->lds_accesses);
    cJSON_AddNumberToObject(lds, "conflict_cycles", result->lds_conflict_cycles);
    return root;
}
