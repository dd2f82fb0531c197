/* The options that say how to read input, for every subcommand that takes a program. */
#pragma once

#include "isa/input.h"

enum { INPUT_OPTION_COUNT = 8 };

/* Call input_flags_init, list `entries` in the usage, parse, and call input_flags_finish. Not to be copied.
 */
struct input_flags {
    GOptionEntry entries[INPUT_OPTION_COUNT + 1];
    struct input_options options; /* The result. It borrows from the rest. */

    bool filters_targets; /* --target may be repeated, and applies to every file. Set it after the init. */

    char *llvm, *clang;
    const struct target **targets;
    char **target_names, **include_folders, **definition_texts, **macros, **clang_options;
    struct definition *definitions;
    unsigned definition_count;
    gboolean wave64;
};

void input_flags_init(struct input_flags *flags);
/* Fills in `options`. On a bad value it prints why and returns false. */
bool input_flags_finish(struct input_flags *flags);
void input_flags_clear(struct input_flags *flags);
