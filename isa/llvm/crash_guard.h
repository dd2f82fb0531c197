/* Survives a crash in LLVM's disassembler, which follows null pointers on some malformed words. */
#pragma once

#include <stdbool.h>

/* Calls `work`, and returns false if it crashed; what it had allocated is then lost. Crashes anywhere else
 * go to the handlers that the process had before. */
bool crash_guard_run(void (*work)(void *), void *argument);

/* Abandons the work that this thread is running. Returns if there is none. */
void crash_guard_escape(void);
