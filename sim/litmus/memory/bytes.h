/* A kernel's memory, in forms that states can share: sets of bytes, and stores of their values. */
#pragma once

#include "sim/exec/access.h"
#include "sim/litmus/memory/intern.h"
#include "sim/run/memory/memory.h"

enum { LINE_BYTES = 64, WORD_BYTES = 4, LINE_WORDS = LINE_BYTES / WORD_BYTES, PLACE_SPACE_SHIFT = 60 };

/* A place is an address together with its space. */
static inline uint64_t place_of(enum space space, uint64_t address)
{
    return (uint64_t)space << PLACE_SPACE_SHIFT | address;
}

static inline enum space place_space(uint64_t place)
{
    return (enum space)(place >> PLACE_SPACE_SHIFT);
}

static inline uint64_t place_address(uint64_t place)
{
    return place & ((UINT64_C(1) << PLACE_SPACE_SHIFT) - 1);
}

static inline uint64_t place_line(uint64_t place)
{
    return place - place % LINE_BYTES;
}

/* For anything that starts with a place. */
int compare_places(const void *a, const void *b);

/* The bytes of its line that so many from `place` on are. */
static inline uint64_t place_mask(uint64_t place, unsigned size)
{
    return ((UINT64_C(1) << size) - 1) << place % LINE_BYTES;
}

struct line_bytes {
    uint64_t line, mask; /* The place of its first byte, and a bit for each byte. */
};

/* A set is an interned array of struct line_bytes, in order of place. NULL is the empty one. */
struct byte_set;

#define FOR_EACH_LINE(name, set)                                             \
    for (const struct line_bytes *(name) = (const struct line_bytes *)(set); \
         (name) && (const char *)(name) < (const char *)(set) + interned_size(set); (name)++)

/* Any number of threads may use it at once, if its tables are shared. */
struct byte_tables {
    struct intern_table sets, blocks, nodes;
    struct memory *initial; /* Of global memory. LDS and scratch start as zeros. */
    pthread_mutex_t initial_lock;
};

void byte_tables_clear(struct byte_tables *tables);
void initial_line(struct byte_tables *tables, uint64_t line, uint8_t bytes[LINE_BYTES]);

/* `list` holds struct line_bytes in any order. The bytes lie in one line. */
void byte_list_add(GArray *list, uint64_t place, unsigned size);
/* Empties the list. */
const struct byte_set *byte_set_take(struct byte_tables *tables, GArray *list);
const struct byte_set *byte_set_minus(struct byte_tables *tables, const struct byte_set *set,
                                      const struct byte_set *removed);
/* The first line in which the sets meet, with the bytes that they share there; or a zero mask. */
struct line_bytes byte_sets_meet(const struct byte_set *a, const struct byte_set *b);
uint64_t byte_set_mask(const struct byte_set *set, uint64_t line);

static inline bool byte_set_has(const struct byte_set *set, uint64_t place)
{
    return byte_set_mask(set, place_line(place)) & place_mask(place, 1);
}

/* A store is a number that stands for the lines that have been written. Equal stores have equal numbers. */
enum { EMPTY_STORE = 0 };

/* Reads and changes a store. Zero all but the first two fields. */
struct store_editor {
    struct byte_tables *tables;
    uint32_t store;
    GHashTable *lines;
    struct open_line *latest;
};

/* The bytes from `place` to the end of its line, until store_close. */
uint8_t *store_at(struct store_editor *editor, uint64_t place, bool writes);
/* Returns the changed store. The editor may go on from there. */
uint32_t store_close(struct store_editor *editor);
