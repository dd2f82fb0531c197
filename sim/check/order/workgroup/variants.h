/* The states that have the same waves at the same places. Those that differ in an LDS address are kept apart,
 * so that each buffer of a ring stays with the accesses that are in flight to the others. */
#pragma once

#include "sim/check/order/workgroup/state.h"
#include "sim/check/order/workgroup/work_items.h"

/* What keeps states apart. More detail takes longer, and finds only faults that less does. */
enum walk_detail {
    WALK_ROUGH = -1, /* Addresses alone. */
    WALK_USUAL,      /* Also remainders, and the tests that chose a barrier. */
    WALK_THOROUGH,   /* Also flags, counters and what is in flight. */
};

struct variants {
    GPtrArray *states;
    struct value_grain *grains; /* How finely each value of a state tells them apart. */
    unsigned limit;             /* With more states than this, that is made coarser. */
    bool by_accesses;           /* What they have in flight tells them apart too. */
    bool by_owed_tests;
    uint32_t first_site;
};

/* Takes the state. */
struct variants *variants_new(struct workgroup_state *state, enum walk_detail detail, uint32_t first_site);
void variants_free(void *pointer);

/* The one that the state should be merged into; NULL if it should be added. */
struct workgroup_state *variants_match(struct variants *variants, struct work_items *items,
                                       const struct workgroup_state *state);
