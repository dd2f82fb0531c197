/* A set of byte strings that numbers them from 0 in order of arrival. The search spends most of its time
 * here, and GLib's table would cost it an allocation and a pointer more for each entry. */
#pragma once

#include "base/arena.h"

#include <glib.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* A zeroed table is an empty one, for one thread. */
struct intern_table {
    uint32_t note_size; /* Zeroed bytes beside each entry, for its user. A multiple of 8. */
    bool is_shared;     /* Several threads use it at once. Only adding an entry takes the lock. */
    uint32_t count;
    size_t bytes; /* Roughly, all the memory that it holds. */
    struct intern_index *index;
    pthread_mutex_t lock; /* Not GLib's, which ThreadSanitizer cannot see. */
    struct arena arena;
};

struct intern_index {
    uint32_t slot_count;
    const char **entries;
    struct intern_index *older; /* Kept while another thread may be reading it. */
    uint64_t slots[];           /* An entry's hash, above its number plus one. */
};

/* `is_new` may be NULL. */
uint32_t intern_noting(struct intern_table *table, const void *data, size_t size, bool *is_new);
bool intern_contains(const struct intern_table *table, const void *data, size_t size);
/* It keeps its `note_size`. */
void intern_clear(struct intern_table *table);

static inline uint32_t intern(struct intern_table *table, const void *data, size_t size)
{
    return intern_noting(table, data, size, NULL);
}

/* An entry never moves, and is aligned for a uint64_t. */
static inline const void *intern_entry(const struct intern_table *table, uint32_t number)
{
    return __atomic_load_n(&table->index, __ATOMIC_ACQUIRE)->entries[number];
}

/* The one copy of these bytes, so that equal ones have equal pointers. */
static inline const void *intern_copy(struct intern_table *table, const void *data, size_t size)
{
    return intern_entry(table, intern(table, data, size));
}

static inline size_t interned_size(const void *entry)
{
    return ((const uint64_t *)entry)[-1];
}

static inline void *intern_note(const struct intern_table *table, uint32_t number)
{
    return (char *)intern_entry(table, number) - sizeof(uint64_t) - table->note_size;
}
