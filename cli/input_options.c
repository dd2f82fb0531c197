#include "cli/input_options.h"

#include "cli/cli.h"

#include <errno.h>
#include <stdlib.h>

void input_flags_init(struct input_flags *flags)
{
    *flags = (struct input_flags){
        .entries = {
            {"target", 0, 0, G_OPTION_ARG_FILENAME, &flags->target,
             "The GPU, for input that names none (default gfx1201); selects among a container's code objects",
             "gfxNNN"},
            {"include", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->include_folders,
             "Search this folder for .include files", "DIR"},
            {"defsym", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->definition_texts,
             "Define an assembler symbol", "NAME=NUMBER"},
            {"wave64", 0, 0, G_OPTION_ARG_NONE, &flags->wave64,
             "Code that has no kernel descriptor runs with 64 lanes", NULL},
            {"llvm", 0, 0, G_OPTION_ARG_FILENAME, &flags->llvm,
             "LLVM's folder or shared library (default $WAVESIM_LLVM, else the newest installed)", "PATH"},
        }};
}

/* Cuts `text` at its equals sign, so that it holds the name. */
static bool parse_definition(char *text, struct definition *definition)
{
    char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return false;
    char *end;
    errno = 0;
    int64_t value = (int64_t)strtoull(equals + 1, &end, 0);
    if (errno || end == equals + 1 || *end)
        return false;
    *equals = '\0';
    *definition = (struct definition){text, value};
    return true;
}

bool input_flags_finish(struct input_flags *flags)
{
    const struct target *target = flags->target ? target_find(span_of(flags->target)) : NULL;
    if (flags->target && !target) {
        g_autofree char *complaint = target_complaint(span_of(flags->target));
        cli_fail("%s", complaint);
        return false;
    }
    unsigned count = flags->definition_texts ? g_strv_length(flags->definition_texts) : 0;
    flags->definitions = g_new(struct definition, count);
    for (unsigned i = 0; i < count; i++)
        if (!parse_definition(flags->definition_texts[i], &flags->definitions[i])) {
            cli_fail("--defsym takes NAME=NUMBER, not '%s'", flags->definition_texts[i]);
            return false;
        }
    const char *llvm = flags->llvm ? flags->llvm : g_getenv("WAVESIM_LLVM");
    flags->options = (struct input_options){
        .target = target,
        .include_folders = (const char *const *)flags->include_folders,
        .definitions = flags->definitions,
        .definition_count = count,
        .llvm = llvm && *llvm ? llvm : NULL,
        .wave64 = flags->wave64,
        .cache = disassembly_cache_new(),
    };
    return true;
}

void input_flags_clear(struct input_flags *flags)
{
    g_free(flags->target);
    g_free(flags->llvm);
    g_strfreev(flags->include_folders);
    g_strfreev(flags->definition_texts);
    g_free(flags->definitions);
    disassembly_cache_free(flags->options.cache);
}
