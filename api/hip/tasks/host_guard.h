/* Finds the host using pinned or managed memory before it has waited for the device's work on it.
 *
 * The host's accesses cannot be seen, so such pages are protected until it has waited, and a fault reports
 * one. Only pages that the work covers whole are protected, so a correct program never meets one. */
#pragma once

#include "api/hip/tasks/task.h"
#include "sim/run/memory/footprint.h"

/* Makes every page usable, until the end of the call. The runtime must not fault. */
void host_guard_lift(void);

/* The task has accessed these bytes, which may be any memory's. */
void host_guard_note(struct extent bytes, bool writes);
/* It has written at the system's scope, which may tell the host that all work so far is done. */
void host_guard_note_signal(void);
/* Guards what has been noted. */
void host_guard_end_task(const struct task_run *run);
