/* Runs llvm-mc. */
#pragma once

#include "isa/llvm/tool.h"

/* What llvm-mc calls its input in diagnostics. */
#define ASSEMBLER_INPUT_NAME "<stdin>"

/* `features` is a list such as "+wavefrontsize64,-xnack". The result is as tool_run's. */
bool assembler_run(const struct reading *reading, const struct target *target, const char *features,
                   struct span text, struct tool_result *result);
