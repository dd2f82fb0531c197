#include "cli/run/kernel_choice.h"

#include "base/suggest.h"
#include "cli/cli.h"
#include "isa/selection.h"

enum { KERNELS_LISTED = 10 };

static const char *name_to_show(const struct function *function)
{
    return function->demangled ? function->demangled : function->title;
}

static void complain_of_kernels(const struct program *program, const char *name)
{
    g_autoptr(GString) names = g_string_new(NULL);
    struct suggestion suggestion = suggestion_for(span_of(name ? name : ""));
    unsigned count = 0;
    for (unsigned i = 0; i < program->functions->len; i++) {
        const struct function *function = program_function(program, i);
        if (!function->is_kernel || !*function->name)
            continue;
        suggestion_consider(&suggestion, span_of(function->name));
        if (count++ < KERNELS_LISTED)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", name_to_show(function));
    }
    if (count > KERNELS_LISTED)
        g_string_append_printf(names, " and %u more", count - KERNELS_LISTED);
    g_autofree char *listed = text_printable(span_of(names->str));
    g_autofree char *hint = suggestion_phrase(&suggestion);
    if (count == 0)
        cli_fail("%s has no %skernel", program->path, name ? "named " : "");
    else if (name)
        cli_fail("%s has no single kernel called '%s' (it has %s)%s", program->path, name, listed, hint);
    else
        cli_fail("%s has several kernels; choose one with --kernel: %s", program->path, listed);
}

/* A file with no kernel is a snippet if it declares no function either. It runs from its first line. */
const struct function *kernel_choose(const struct program *program, const char *name)
{
    const struct function *chosen = NULL;
    unsigned matches = 0;
    bool is_snippet = !name;
    for (unsigned i = 0; i < program->functions->len; i++) {
        const struct function *function = program_function(program, i);
        is_snippet &= !function->is_declared && !function->has_descriptor && !function->is_kernel;
        bool is_dead_code = chosen && !*function->name;
        if (function->is_kernel && function->first < function->end && !is_dead_code &&
            (!name || function_is_called(function, name))) {
            chosen = function;
            matches++;
        }
    }
    if (is_snippet)
        return program_function_at(program, 0);
    if (matches != 1)
        complain_of_kernels(program, name);
    return matches == 1 ? chosen : NULL;
}

void kernels_print(const struct program *program)
{
    for (unsigned i = 0; i < program->functions->len; i++) {
        const struct function *function = program_function(program, i);
        g_autofree char *name = text_printable(span_of(name_to_show(function)));
        if (function->is_kernel && *name)
            puts(name);
    }
}
