#include "cli/input_options.h"

#include "cli/cli.h"

#include <errno.h>
#include <stdlib.h>

void input_flags_init(struct input_flags *flags)
{
    *flags = (struct input_flags){
        .entries = {
            {"target", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->target_names,
             "The GPU, for input that names none (default gfx1201); leaves out code for others", "gfxNNN"},
            {"include", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->include_folders,
             "Search this folder for included files", "DIR"},
            {"define", 'D', 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->macros,
             "Define a macro for a .cl or .hip file", "NAME[=VALUE]"},
            {"clang", 0, 0, G_OPTION_ARG_FILENAME, &flags->clang,
             "Compile source with this (default $WAVESIM_CLANG, else ROCm's or the newest)", "PATH"},
            {"clang-option", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->clang_options,
             "Pass this on to clang, as in --clang-option=-O3", "WORD"},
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

static bool parse_definitions(struct input_flags *flags)
{
    for (char **macro = flags->macros; macro && *macro; macro++)
        if (!g_ascii_isalpha(**macro) && **macro != '_')
            return !cli_fail("-D takes NAME or NAME=VALUE, not '%s'", *macro);
    flags->definition_count = flags->definition_texts ? g_strv_length(flags->definition_texts) : 0;
    flags->definitions = g_new(struct definition, flags->definition_count);
    for (unsigned i = 0; i < flags->definition_count; i++)
        if (!parse_definition(flags->definition_texts[i], &flags->definitions[i]))
            return !cli_fail("--defsym takes NAME=NUMBER, not '%s'", flags->definition_texts[i]);
    return true;
}

/* Each --target may be a list, as GPU_TARGETS is in a build. */
static bool parse_targets(struct input_flags *flags)
{
    g_autofree char *joined = flags->target_names ? g_strjoinv(",", flags->target_names) : g_strdup("");
    g_auto(GStrv) names = g_strsplit_set(*joined || !flags->target_names ? joined : " ", ",;", 0);
    flags->targets = g_new0(const struct target *, g_strv_length(names) + 1);
    unsigned count = 0;
    uint64_t seen = 0;
    for (char **name = names; *name; name++) {
        const struct target *target = target_find(span_of(*name));
        g_autofree char *complaint = target ? NULL : target_complaint(span_of(*name));
        if (complaint)
            return !cli_fail("%s", complaint);
        if (!(seen & target_bit(target)))
            flags->targets[count++] = target;
        seen |= target_bit(target);
    }
    return count < 2 || flags->filters_targets ||
           !cli_fail("this takes one --target; only `check` takes several");
}

bool input_flags_finish(struct input_flags *flags)
{
    if (!parse_targets(flags) || !parse_definitions(flags))
        return false;
    const char *clang = flags->clang ? flags->clang : g_getenv("WAVESIM_CLANG");
    const char *llvm = flags->llvm ? flags->llvm : g_getenv("WAVESIM_LLVM");
    flags->options = (struct input_options){
        .target = flags->targets[0],
        .targets = flags->filters_targets && flags->targets[0] ? flags->targets : NULL,
        .include_folders = (const char *const *)flags->include_folders,
        .definitions = flags->definitions,
        .definition_count = flags->definition_count,
        .macros = (const char *const *)flags->macros,
        .clang_options = (const char *const *)flags->clang_options,
        .clang = clang && *clang ? clang : NULL,
        .llvm = llvm && *llvm ? llvm : NULL,
        .wave64 = flags->wave64,
        .cache = disassembly_cache_new(),
    };
    return true;
}

void input_flags_clear(struct input_flags *flags)
{
    g_strfreev(flags->target_names);
    g_free(flags->targets);
    g_free(flags->llvm);
    g_free(flags->clang);
    g_strfreev(flags->macros);
    g_strfreev(flags->clang_options);
    g_strfreev(flags->include_folders);
    g_strfreev(flags->definition_texts);
    g_free(flags->definitions);
    disassembly_cache_free(flags->options.cache);
}
