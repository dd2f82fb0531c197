/* Which words of a kernel's memory its waves share, and how. The search learns this as it goes, and starts
 * again whenever the layout that it has been using proves wrong. There are three kinds of word:
 *
 * - A private word is touched by one wave, or written by none. It is part of that wave's state.
 * - A data word is shared, but no two accesses to it have been seen to conflict. It has one value, which an
 *   access reads or writes as it issues. A region is a bit that stands for some of these in the reductions.
 * - A word on which waves synchronise belongs to a location of the abstract machine, together with those of
 * its line that are always accessed with it. */
#pragma once

#include "sim/litmus/memory/bytes.h"
#include "sim/litmus/test.h"
#include "sim/run/launch/service_areas.h"

enum { PRIVATE_WORD = 0xff };

/* Its count is a location from the start. */
static inline bool place_is_in_grid_barrier(uint64_t place)
{
    return place - GRID_BARRIER_ADDRESS < REGION_REACH;
}

struct shared_line {
    uint64_t line;
    /* What has been seen. The sets of words have a bit for each. */
    uint32_t readers[LINE_WORDS], writers[LINE_WORDS]; /* Sets of threads. */
    uint32_t first_write[LINE_WORDS];                  /* Tells arrays apart. */
    uint16_t unordered, paired;                        /* A paired word and the next are one 8-byte value. */
    uint16_t synchronising, polled;
    uint8_t group[LINE_WORDS]; /* The first word that no access has parted from this one. */
    /* The layout in use: a location, a region, or PRIVATE_WORD. */
    uint8_t home[LINE_WORDS];
};

/* Whoever changes it holds the lock of the search's automata. */
struct sharing {
    GHashTable *by_place;
    GPtrArray *lines; /* In order of first use. */
    const struct litmus_test *test;
    bool has_data; /* Otherwise every shared word gets a location. */
    bool is_outdated;
    uint32_t writes_seen;
    uint64_t lds_homes; /* The locations and regions that are in LDS. */
};

enum use_flag {
    USE_WRITES = 1,
    USE_UNORDERED = 2, /* By a scalar load or a copy. */
    USE_WIDE = 4,
    USE_SINGLE = 8 /* They are one access's bytes. */
};

void sharing_init(struct sharing *sharing, const struct litmus_test *test, bool has_data);
void sharing_clear(struct sharing *sharing);

/* NULL if nothing has been seen to touch the line. */
const struct shared_line *sharing_line(const struct sharing *sharing, uint64_t place);

static inline unsigned line_home(const struct shared_line *line, uint64_t place)
{
    return line ? line->home[place % LINE_BYTES / WORD_BYTES] : PRIVATE_WORD;
}

/* `flags` are enum use_flag. */
void sharing_record(struct sharing *sharing, const struct byte_set *bytes, uint32_t threads, unsigned flags);
/* Waves synchronise on the words in which the sets meet. `is_polled` says that a read shows as much. */
void sharing_promote(struct sharing *sharing, const struct byte_set *a, const struct byte_set *b,
                     bool is_polled);
bool sharing_is_polled(const struct sharing *sharing, uint64_t place);

/* Puts what has been seen to use, and gives the test its locations. False if there are too many. */
bool sharing_lay_out(struct sharing *sharing, struct byte_tables *tables, struct litmus_test *test);

/* A location's bytes, from its address on, and the reverse. */
static inline void location_unpack(const struct byte_tables *tables, const struct location *location,
                                   uint64_t value, uint8_t bytes[LINE_BYTES])
{
    if (location->is_block)
        memcpy(bytes, intern_entry(&tables->blocks, value), LINE_BYTES);
    else
        memcpy(bytes, &value, sizeof value);
}

static inline uint64_t location_pack(struct byte_tables *tables, const struct location *location,
                                     const uint8_t bytes[LINE_BYTES])
{
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return location->is_block ? intern(&tables->blocks, bytes, LINE_BYTES) : value;
}
