/* Notes what each task accesses, and words a race between two. */
#pragma once

#include "api/hip/tasks/task.h"

/* A number for the task's accesses on this stream, the same each time that the program comes there. */
uint32_t task_number(const struct task_run *run);

/* `access.statement` is NO_STATEMENT unless a kernel makes it. */
void task_access(const struct task_run *run, uint64_t start, uint64_t end, struct stream_access access);
/* The host has accessed the address at `site`, and has not waited for a task that reads or writes it. */
void report_host_race(const struct call_site *site, uint64_t address, uint32_t task, bool task_writes);
