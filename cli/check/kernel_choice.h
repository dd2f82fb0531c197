/* --kernel and --exclude, and what became of them over a whole check. */
#pragma once

#include "isa/omission.h"
#include "isa/program.h"

/* Call kernel_choice_init, list `entries` in the usage, parse, and call kernel_choice_begin. Not to be
 * copied. */
struct kernel_choice {
    GOptionEntry entries[3];
    char **wanted, **excluded;
    int *matches; /* For each of `wanted`. */
};

void kernel_choice_init(struct kernel_choice *choice);
void kernel_choice_begin(struct kernel_choice *choice);
void kernel_choice_clear(struct kernel_choice *choice);

/* Notes the patterns that a program matches, and its excluded kernels. Threads may call it at once. */
void kernel_choice_note(struct kernel_choice *choice, const struct program *program, GArray *omissions);
/* Prints each --kernel that matched nothing, and returns whether there was one. */
bool kernel_choice_complain(const struct kernel_choice *choice);
