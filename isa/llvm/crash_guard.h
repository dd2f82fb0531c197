/* Survives a crash in LLVM's disassembler, which follows null pointers on some malformed words. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* Handlers are installed while any thread holds the guard, and the process's own are then put back. These two
 * are called on one thread, whose signal mask they keep in `mask`. */
void crash_guard_hold(sigset_t *mask);
void crash_guard_release(const sigset_t *mask);

/* With the guard held, calls `work`, and returns false if it crashed; what it had allocated is then lost.
 * Crashes anywhere else go to the handlers that the process had before. */
bool crash_guard_run(void (*work)(void *), void *argument);

/* Abandons the work that this thread is running. Returns if there is none. */
void crash_guard_escape(void);
