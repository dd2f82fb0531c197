#include "sim/litmus/memory/intern.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_SLOT_COUNT = 64, ABSENT = -1 };

static void free_indexes(struct intern_index *index)
{
    for (struct intern_index *older; index; index = older) {
        older = index->older;
        g_free(index);
    }
}

static void place(struct intern_index *index, uint64_t slot)
{
    uint32_t at = slot >> 32, mask = index->slot_count - 1;
    while (index->slots[at & mask])
        at++;
    __atomic_store_n(&index->slots[at & mask], slot, __ATOMIC_RELEASE);
}

/* Keeps the table at most half full. */
static void grow(struct intern_table *table)
{
    struct intern_index *old = table->index;
    uint32_t slot_count = old ? old->slot_count * 2 : FIRST_SLOT_COUNT;
    size_t size = slot_count * (sizeof(uint64_t) + sizeof(void *) / 2);
    struct intern_index *index = g_malloc0(sizeof *index + size);
    *index = (struct intern_index){slot_count, (const char **)(index->slots + slot_count),
                                   table->is_shared ? old : NULL};
    for (uint32_t i = 0; old && i < old->slot_count; i++)
        if (old->slots[i])
            place(index, old->slots[i]);
    if (old)
        memcpy(index->entries, old->entries, table->count * sizeof *index->entries);
    __atomic_store_n(&table->index, index, __ATOMIC_RELEASE);
    table->bytes += table->is_shared ? size : size / 2;
    if (!table->is_shared)
        free_indexes(old);
}

static inline int64_t find(const struct intern_table *table, const void *data, size_t size, uint32_t hash)
{
    const struct intern_index *index = __atomic_load_n(&table->index, __ATOMIC_ACQUIRE);
    for (uint32_t at = hash; index; at++) {
        uint64_t slot = __atomic_load_n(&index->slots[at & (index->slot_count - 1)], __ATOMIC_ACQUIRE);
        if (!slot)
            break;
        uint32_t number = (uint32_t)slot - 1;
        if (slot >> 32 == hash && interned_size(index->entries[number]) == size &&
            !memcmp(index->entries[number], data, size))
            return number;
    }
    return ABSENT;
}

bool intern_contains(const struct intern_table *table, const void *data, size_t size)
{
    return find(table, data, size, XXH3_64bits(data, size)) != ABSENT;
}

static uint32_t add(struct intern_table *table, const void *data, uint64_t size, uint32_t hash)
{
    if (!table->index || table->count == table->index->slot_count / 2)
        grow(table);
    size_t whole = table->note_size + sizeof size + size;
    char *entry = mempcpy((char *)arena_alloc(&table->arena, whole) + table->note_size, &size, sizeof size);
    table->index->entries[table->count] = memcpy(entry, data, size);
    table->bytes += whole;
    place(table->index, (uint64_t)hash << 32 | (table->count + 1));
    return table->count++;
}

uint32_t intern_noting(struct intern_table *table, const void *data, size_t size, bool *is_new)
{
    uint32_t hash = XXH3_64bits(data, size);
    int64_t number = find(table, data, size, hash);
    bool takes_lock = number == ABSENT && table->is_shared;
    if (takes_lock) {
        pthread_mutex_lock(&table->lock);
        number = find(table, data, size, hash);
    }
    if (is_new)
        *is_new = number == ABSENT;
    if (number == ABSENT)
        number = add(table, data, size, hash);
    if (takes_lock)
        pthread_mutex_unlock(&table->lock);
    return number;
}

void intern_clear(struct intern_table *table)
{
    free_indexes(table->index);
    arena_clear(&table->arena);
    *table = (struct intern_table){table->note_size};
}
