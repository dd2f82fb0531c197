/* A schedule in which workgroups and waves are held back for long, so that they come in another order. The
 * hardware promises no order among those that are resident, and starts them in the same order as ever. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Lower seeds only vary latencies, which keeps their cycles close to the machine's. */
enum { FIRST_HOLDING_SEED = 1000 };

enum hold_style { HOLD_NOTHING_BACK, HOLD_IN_RANDOM_ORDER, HOLD_AT_ACCESSES, HOLD_IN_REVERSE, HOLD_ONE_BACK };

/* A zeroed one holds nothing. */
struct holds {
    enum hold_style style;
    GRand *random;
    uint32_t places; /* Workgroups are reordered among so many. */
    uint32_t chosen; /* The place of the one that is held back. */
};

struct holds holds_for(uint64_t seed, GRand *random, uint32_t workgroups);

/* Each gives cycles to add. */
uint32_t holds_workgroup_start(const struct holds *holds, uint32_t workgroup);
uint32_t holds_wave_start(const struct holds *holds);
uint32_t holds_access(const struct holds *holds);
