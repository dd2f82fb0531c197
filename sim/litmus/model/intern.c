#include "sim/litmus/model/intern.h"

#include <glib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_SLOT_COUNT = 64 };

struct intern_slot {
    uint32_t hash;
    uint32_t size; /* Plus one; 0 in an empty slot. */
    uint32_t number;
};

/* Keeps the table at most half full. */
static void grow(struct intern_table *table)
{
    uint32_t slot_count = MAX(FIRST_SLOT_COUNT, table->slot_count * 2);
    struct intern_slot *slots = g_new0(struct intern_slot, slot_count);
    for (uint32_t i = 0; i < table->slot_count; i++) {
        if (!table->slots[i].size)
            continue;
        uint32_t at = table->slots[i].hash & (slot_count - 1);
        while (slots[at].size)
            at = (at + 1) & (slot_count - 1);
        slots[at] = table->slots[i];
    }
    g_free(table->slots);
    table->entries = g_renew(const void *, table->entries, slot_count / 2);
    table->bytes += (slot_count - table->slot_count) * (sizeof *slots + sizeof *table->entries / 2);
    table->slots = slots;
    table->slot_count = slot_count;
}

/* The entry's slot, or the empty one where it belongs. */
static inline struct intern_slot *find_slot(const struct intern_table *table, const void *data, size_t size,
                                            uint32_t hash)
{
    for (uint32_t at = hash;; at++) {
        struct intern_slot *slot = &table->slots[at & (table->slot_count - 1)];
        if (!slot->size || (slot->hash == hash && slot->size == size + 1 &&
                            !memcmp(table->entries[slot->number], data, size)))
            return slot;
    }
}

bool intern_contains(const struct intern_table *table, const void *data, size_t size)
{
    return table->count && find_slot(table, data, size, XXH3_64bits(data, size))->size;
}

uint32_t intern(struct intern_table *table, const void *data, size_t size)
{
    if (table->count == table->slot_count / 2)
        grow(table);
    uint32_t hash = XXH3_64bits(data, size);
    struct intern_slot *slot = find_slot(table, data, size, hash);
    if (slot->size)
        return slot->number;
    *slot = (struct intern_slot){hash, size + 1, table->count};
    table->entries[table->count] = memcpy(arena_alloc(&table->arena, size), data, size);
    table->bytes += size;
    return table->count++;
}

void intern_clear(struct intern_table *table)
{
    g_free(table->slots);
    g_free(table->entries);
    arena_clear(&table->arena);
    *table = (struct intern_table){0};
}
