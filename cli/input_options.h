/* The options that say how to read input, for every subcommand that takes a program. */
#pragma once

#include "isa/input.h"

enum { INPUT_OPTION_COUNT = 5 };

/* Call input_flags_init, list `entries` in the usage, parse, and call input_flags_finish. Not to be copied.
 */
struct input_flags {
    GOptionEntry entries[INPUT_OPTION_COUNT + 1];
    struct input_options options; /* The result. It borrows from the rest. */

    char *target, *llvm;
    char **include_folders, **definition_texts;
    struct definition *definitions;
    gboolean wave64;
};

void input_flags_init(struct input_flags *flags);
/* Fills in `options`. On a bad value it prints why and returns false. */
bool input_flags_finish(struct input_flags *flags);
void input_flags_clear(struct input_flags *flags);

typedef struct input_flags input_flags; /* For g_auto(input_flags). */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(input_flags, input_flags_clear)
