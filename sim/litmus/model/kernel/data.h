/* A kernel's data words. As long as there is no race or stale read, each access to them has only one possible
 * result, so it takes effect as it issues. Its request then stays in flight for as long as any execution
 * could leave it so, which is where a race would show. */
#pragma once

#include "sim/litmus/model/model.h"

/* A write that some caches have not seen. */
struct missed_write {
    const struct byte_set *bytes;
    uint64_t homes;
    /* By enum cache_level: those whose cache may be stale. At GL2, all those outside the shader engine that
     * holds it. */
    uint32_t threads[CACHE_LEVEL_COUNT];
    uint64_t
        statement; /* NO_STATEMENT if it stands for atomics in any order, and may have too many threads. */
};

/* The state's list. Its order is that of their bytes. */
const struct missed_write *data_missed_writes(struct model *model, unsigned *count);
void data_set_missed_writes(struct model *model, struct missed_write *writes, unsigned count);

/* Performs the access, which the thread is issuing, and gives what each piece found. */
void data_issue(struct model *model, unsigned thread, const struct request *request, uint64_t *found);
/* A write is done. Until now, a cache could fetch the old value. */
void data_note_write(struct model *model, unsigned thread, const struct request *request);
void data_invalidate(struct model *model, unsigned thread, const struct request *request);
/* Whether data_invalidate would change anything. */
bool data_is_stale(struct model *model, unsigned thread, const struct request *invalidate);
/* The regions in which the thread's shader engine holds writes, and the write-back of those. */
uint64_t data_held_homes(struct model *model, unsigned thread);
void data_write_back(struct model *model, unsigned thread);
/* Drops what no thread can read from its caches any more. */
void data_forget_unread(struct model *model);
