#include "isa/llvm/assembler.h"

#include "isa/llvm/llvm.h"

/* A few lines can expand without end, so the assembler gets what a text of this size could need. */
enum { LEAST_SECONDS = 4, BYTES_PER_EXTRA_SECOND = 256 << 10, LEAST_MEMORY_MIB = 1024, MEMORY_PER_BYTE = 32 };

static GPtrArray *command_for(const struct reading *reading, const char *tool, const struct target *target,
                              const char *features)
{
    const struct input_options *options = reading->options;
    g_autofree char *folder = g_path_get_dirname(reading->path);
    GPtrArray *command = g_ptr_array_new_with_free_func(g_free);
    command_add(command, "%s", tool);
    command_add(command, "--triple=" LLVM_TRIPLE);
    command_add(command, "--filetype=obj");
    command_add(command, "--no-warn");
    command_add(command, "--mcpu=%s", target->name);
    command_add(command, "--mattr=%s", features);
    command_add(command, "-o=" TOOL_OUTPUT_PATH); /* `.print` writes to standard output. */
    command_add(command, "-I=%s", folder);
    for (const char *const *include = options->include_folders; include && *include; include++)
        command_add(command, "-I=%s", *include);
    for (unsigned i = 0; i < options->definition_count; i++)
        command_add(command, "--defsym=%s=%" G_GINT64_FORMAT, options->definitions[i].name,
                    options->definitions[i].value);
    g_ptr_array_add(command, NULL);
    return command;
}

bool assembler_run(const struct reading *reading, const struct target *target, const char *features,
                   struct span text, struct tool_result *result)
{
    *result = (struct tool_result){0};
    const struct llvm *llvm = llvm_load(reading);
    if (!llvm)
        return false;
    g_autofree char *tool = llvm_find_assembler(llvm);
    if (!tool)
        return reading_fail(reading, "it takes LLVM's assembler to read this, and %s/bin has no llvm-mc",
                            llvm->prefix);
    g_autoptr(GPtrArray) command = command_for(reading, tool, llvm_processor_for(llvm, target), features);
    struct tool_job job = {"LLVM's assembler",
                           "is there a runaway .rept or macro?",
                           (const char *const *)command->pdata,
                           text,
                           .seconds = LEAST_SECONDS + text.length / BYTES_PER_EXTRA_SECOND,
                           .memory = ((uint64_t)LEAST_MEMORY_MIB << 20) + text.length * MEMORY_PER_BYTE};
    return tool_run(reading, &job, result);
}
