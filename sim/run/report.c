#include "sim/run/report.h"

#include "sim/run/profile/bound.h"
#include "sim/run/profile/json.h"

#include <inttypes.h>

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
    g_string_append_printf(out, ", %u wave%s of %d", result->waves, plural(result->waves),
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

static void append_printed(const char *heading, const GString *printed, GString *out)
{
    if (printed->len)
        g_string_append_printf(out, "\n%s\n", heading);
    for (struct span rest = {printed->str, printed->len}, line; span_next_line(&rest, &line);) {
        g_autofree char *text = text_printable(line);
        g_string_append_printf(out, "  | %s\n", text);
    }
}

void run_report_text(const struct run_result *result, unsigned listing, GString *out)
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
    if (!result->is_untimed && result->finished) {
        g_autofree char *bound = bound_of(result->profile).text;
        g_string_append_printf(out, "%s\n", bound);
    }
    append_printed("Printed", result->output.standard, out);
    append_printed("Printed as an error", result->output.error, out);
    if (!result->is_untimed)
        profile_append_text(result->profile, listing, out);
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

cJSON *run_report_json(const struct run_result *result, unsigned listing)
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
    profile_add_json(result->profile, listing & LIST_ALL_COSTS, root);
    return root;
}
