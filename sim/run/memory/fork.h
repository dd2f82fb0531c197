/* Memory as it was when a launch began, for running that launch again without touching the real thing. */
#pragma once

#include "sim/run/memory/footprint.h"
#include "sim/run/memory/memory.h"

#include <pthread.h>

struct memory_past {
    struct memory *memory;
    bool was_untouched; /* Its pages' first contents are all there is to know. */
    uint32_t clobbered_by;
    uint64_t heap_used;
    pthread_mutex_t lock; /* Forks may run side by side, while the memory itself rests. */
    struct pages pages;   /* Otherwise, those that have been written since, as they were. */
};

struct memory_past memory_past_new(struct memory *memory, bool is_untouched);
void memory_past_clear(struct memory_past *past);
/* Call it before each write, unless the memory `was_untouched`. */
void memory_past_save(struct memory_past *past, const struct access_footprint *footprint);
/* The new memory borrows `past`. */
struct memory *memory_fork(struct memory_past *past);
/* Lets a new fork see which bytes held no value at its start. It goes on saying so once it has written them.
 */
void memory_consult_written(struct memory *fork, const struct memory *original);
