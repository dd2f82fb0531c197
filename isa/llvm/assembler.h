/* Runs llvm-mc, within limits on its time and memory. */
#pragma once

#include "isa/reading.h"

/* What llvm-mc calls its input in diagnostics. */
#define ASSEMBLER_INPUT_NAME "<stdin>"

struct assembler_result {
    GBytes *object;      /* NULL if the text has errors. */
    GBytes *diagnostics; /* As llvm-mc prints them. */
};

/* `features` is a list such as "+wavefrontsize64,-xnack". False, after adding a problem, if the assembler
 * could not be run or did not finish. */
bool assembler_run(const struct reading *reading, const struct target *target, const char *features,
                   struct span text, struct assembler_result *result);
void assembler_result_clear(struct assembler_result *result);
