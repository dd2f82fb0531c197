/* A launch file is refused with a reason, or fills its memory and delivers its results. So is a NumPy array.
 */
#include "isa/input.h"
#include "sim/launch_file/array.h"
#include "sim/launch_file/launch_file.h"
#include "sim/launch_file/npy.h"
#include "tests/support/fuzz.h"
#include "traces/finding.h"

static const char KERNEL[] = "k:\ns_endpgm\n.data\ntable:\n.long 1, 2\n";

static bool keep(struct program *program, void *kept)
{
    *(struct program **)kept = program;
    return false;
}

static const struct function *first_kernel(const struct program *program, G_GNUC_UNUSED const char *name)
{
    return program_function(program, 0);
}

/* It must touch no other file, and ask for no gigabytes. */
static bool is_harmless(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    return strlen(text) == size &&
           !g_regex_match_simple("file|save|written|shape|\\\\|[0-9a-fA-F]{6}|[0-9.][eE]", text, G_REGEX_RAW,
                                 0);
}

static void try_launch_file(GBytes *bytes, struct problems *problems)
{
    struct launch_file *file = launch_file_parse("fuzz.json", bytes, problems);
    if (!file)
        return;
    struct program *program = NULL;
    g_autoptr(GBytes) text = g_bytes_new_static(KERNEL, strlen(KERNEL));
    input_read_bytes("k.s", text, &(struct input_options){0}, keep, (void *)&program, problems, NULL);
    bool is_bound = launch_file_bind(file, program, first_kernel, problems);
    g_assert(is_bound == (problems->count == 0));
    g_autoptr(GString) printed = g_string_new(NULL);
    g_autoptr(GPtrArray) findings = findings_new();
    if (is_bound)
        launch_file_deliver(file, printed, findings, problems);
    launch_file_free(file);
    program_free(program);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    struct problems problems = {0};
    struct number_array array = {0};
    if (npy_recognises(bytes) && !npy_read(bytes, &array))
        g_assert(g_bytes_get_size(array.bytes) == array_size(&array));
    g_bytes_unref(array.bytes);
    if (launch_file_recognises(bytes) && is_harmless(data, size))
        try_launch_file(bytes, &problems);
    problems_clear(&problems);
    return 0;
}
