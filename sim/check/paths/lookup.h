/* The values of registers at places in the graph of sites. values.h is the way in for other passes. */
#pragma once

#include "sim/check/paths/definitions.h"
#include "sim/check/values/launch.h"

struct value_lookup {
    struct inspection *inspection;
    struct value_store *store;
    struct launch_state launch;
    struct flow_sites sites;
    struct definitions *definitions;
    GHashTable *known; /* By site, statement and register. */
    unsigned depth;    /* Of the questions that are being answered. */
    uint32_t unknown_count;
};

/* Made when first asked for. It holds for the routines as they are then. */
struct value_lookup *lookup_of(struct inspection *inspection);
const struct launch_state *lookup_launch_state(struct value_lookup *lookup);
void lookup_free(struct inspection *inspection);

/* Takes the store's work since it stood at `before` from the function's effort. False once none is left. */
static inline bool lookup_charge(const struct value_lookup *lookup, uint64_t before)
{
    enum { VALUES_PER_STEP = 16 };
    return (lookup->inspection->path_effort -= (value_store_work(lookup->store) - before) / VALUES_PER_STEP) >
           0;
}

/* The registers at one place. The reader points into this. */
struct place_reader {
    struct register_reader reader;
    struct value_lookup *lookup;
    struct site_place place;
    bool knows_banks;
};

void place_reader_init(struct place_reader *at, struct value_lookup *lookup, struct site_place place);
/* In the lanes that are active there. */
const struct value *lookup_register(struct value_lookup *lookup, struct site_place place, unsigned reg);
/* REG_BANKS, as a constant if every path gives the same. */
const struct value *lookup_banks(struct value_lookup *lookup, struct site_place place);
/* A VALUE_RESULT of no statement, which is the same as no other value. */
const struct value *lookup_unknown(struct value_lookup *lookup, struct site_place place, unsigned reg);

/* What a VALUE_JOIN is when its site is entered along the edge. */
const struct value *lookup_joined(struct value_lookup *lookup, const struct value *join,
                                  const struct site_edge *edge);
/* The value as it was before the edge into `site`. NULL if it is made of something new there. */
const struct value *lookup_before_edge(struct value_lookup *lookup, const struct value *value, uint32_t site,
                                       const struct site_edge *edge);
/* The test that holds when the edge into site `index` is taken, or NULL. */
const struct value *lookup_edge_test(struct value_lookup *lookup, uint32_t index,
                                     const struct site_edge *edge);

enum { MOST_ALTERNATIVES = 4096 };

/* Gives `take` the values that it may be, as far as its joins and selects can be taken apart, but leaves
 * `whole` as it is. False if that takes more than `most` values, or once `take` returns false. */
typedef bool (*alternative_taker)(void *context, const struct value *value);
bool lookup_alternatives(struct value_lookup *lookup, const struct value *value, const struct value *whole,
                         unsigned most, alternative_taker take, void *context);
/* What it can be: narrower than its own `numbers` where it is a choice of constants. */
struct numbers lookup_numbers(struct value_lookup *lookup, const struct value *value, unsigned most);
