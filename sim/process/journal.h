/* What the processes under `wavesim exec` have to tell it. Each appends whole lines to one file as it goes,
 * so that nothing is lost if it crashes. */
#pragma once

#include "base/problem.h"
#include "traces/report/verdict.h"

#include <cJSON.h>

struct launch_totals {
    uint64_t launches, cycles, instructions;
};

/* A launch, a copy or a fill. Its times are in cycles from the start of its process. */
struct timed_task {
    uint64_t process;
    const char *stream, *name; /* Those that journal_read gives are interned. */
    uint64_t start, end;
    bool is_launch, is_traced;
    uint32_t trace_rows; /* How many rows its trace has. */
};

/* `descriptor` is open for appending. A kernel's `key` is the same in every process. Each of these is false,
 * with errno set, if the line cannot be written. */

/* The first line of each. */
bool journal_add_process(int descriptor);
/* Of the verdict, only what names the kernel is kept. Its other entries must come after this. */
bool journal_add_kernel(int descriptor, const char *key, const struct verdict *verdict);
bool journal_add_launch(int descriptor, const char *key, uint64_t cycles, uint64_t instructions);
/* The report on one launch, whose JSON it takes over. Of a kernel's, the longest launch's is kept. */
bool journal_add_profile(int descriptor, const char *key, const char *text, cJSON *json);
bool journal_add_finding(int descriptor, const char *key, const struct finding *finding);
bool journal_add_task(int descriptor, const struct timed_task *task);
bool journal_add_problem(int descriptor, const struct problem *problem);

struct kernel_record {
    struct verdict verdict;
    struct launch_totals totals;
    char *profile_text; /* Both may be NULL. */
    cJSON *profile;
};

struct journal {
    /* A struct kernel_record for each kernel, over all processes, in order of appearance. A finding that
     * several processes have made is kept once. */
    GPtrArray *records;
    GArray *tasks; /* struct timed_task */
    unsigned processes;
};

struct journal journal_read(const char *path, struct problems *problems);
void journal_clear(struct journal *journal);
