/* A value in every work-item of a workgroup. Ranges cannot tell swizzled addresses apart, but nearly all of
 * them follow from the work-item's number alone, and so can be listed. */
#pragma once

#include "sim/check/values/algebra.h"

#define UNKNOWN_ENTRY (UINT64_C(1) << 32)

/* Made only once, so equal tables are the same pointer. */
struct item_table {
    uint32_t shift;    /* Work-items that agree above this many bits share an entry. */
    uint32_t count;    /* Of `entries`. */
    uint32_t unknowns; /* How many of them are UNKNOWN_ENTRY. */
    uint32_t bits;     /* Those that any of the others has. */
    uint32_t hash;
    uint64_t entries[]; /* 32-bit numbers. */
};

/* A value is `base`, which is not known, plus the work-item's entry. */
struct tabulation {
    const struct value *base; /* NULL for none. */
    const struct item_table *table;
};

/* A set of waves is a uint32_t, with a bit for each. */
struct work_items {
    struct value_store *store;
    unsigned count, wave_shift;
    uint32_t waves;
    /* How many there are in each dimension; 0 where that is not known. */
    unsigned shape[3];
    bool missed_shape; /* A value depended on a dimension that is not known. */

    GArray *by_value; /* struct tabulation */
    GHashTable *tables;
    struct item_table *draft;
    const struct item_table *zeros;
};

/* `shape` may be all 0. Else `count` is the product of those that are not. */
void work_items_init(struct work_items *items, struct value_store *store, unsigned count, bool wave64,
                     const unsigned shape[3]);
void work_items_clear(struct work_items *items);

const struct item_table *table_of_number(struct work_items *items, uint32_t number);
struct tabulation tabulate(struct work_items *items, const struct value *value);
/* The entries that `a` has in its waves and `b` in its own. NULL is a table of unknowns. */
const struct item_table *table_covering(struct work_items *items, const struct item_table *a,
                                        uint32_t a_waves, const struct item_table *b, uint32_t b_waves);
/* Gives a new leaf its entries. */
void tabulate_as(struct work_items *items, const struct value *leaf, const struct item_table *table);

/* The numbers themselves, or NULL if there is a base. */
static inline const struct item_table *known_table(struct work_items *items, const struct value *value)
{
    struct tabulation tabulation = tabulate(items, value);
    return tabulation.base ? NULL : tabulation.table;
}

static inline uint64_t table_entry(const struct item_table *table, unsigned item)
{
    return table ? table->entries[item >> table->shift] : UNKNOWN_ENTRY;
}

/* For a value that is the same throughout a wave. */
static inline uint64_t table_entry_of_wave(const struct work_items *items, const struct item_table *table,
                                           unsigned wave)
{
    return table_entry(table, wave << items->wave_shift);
}
