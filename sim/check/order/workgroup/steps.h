/* Takes a group of waves through the statements of a block. */
#pragma once

#include "sim/check/order/workgroup/addresses.h"
#include "sim/check/order/workgroup/conflicts.h"
#include "sim/check/order/workgroup/merge.h"
#include "sim/check/order/workgroup/variants.h"
#include "sim/check/values/conditions.h"

struct walk_options {
    unsigned work_items;
    unsigned shape[3];                        /* See struct work_items. */
    bool finds_missing_barriers, finds_races; /* FAULT_NO_BARRIER, and FAULT_RACE as well. */
    enum walk_detail detail;
    /* Where it is not known which barrier a wave goes to, all go to the same. */
    bool keeps_together;
    bool has_split_barrier; /* Else every signal has its wait close behind. */
    int64_t most_work;      /* In computed statements. */
};

/* What lasts for one walk. */
struct stepper {
    struct inspection *inspection;
    const struct slice *slice;
    struct walk_options options;
    GHashTable *faults;
    GHashTable *performed; /* With `finds_races`: the statements of the accesses that some lane made. */
    struct work_items items;
    struct address_reader addresses;
    struct merger merger;
    struct conflict_search conflicts;
    GHashTable *named_results;
    struct condition_store *conditions;
    struct register_values registers; /* Of the group that last ran. Only the live ones mean anything. */
};

void stepper_init(struct stepper *stepper, const struct slice *slice, const struct walk_options *options);
void stepper_clear(struct stepper *stepper);

/* Leaves the group at a wait for a barrier, or past the block's last statement with its values still in the
 * stepper's registers. Returns how many statements it computed. */
unsigned step_group(struct stepper *stepper, struct workgroup_state *state, struct wave_group *group);

/* Puts the group before a statement that has live registers, and takes their values from the stepper's. */
void settle_group(struct stepper *stepper, struct wave_group *group, uint32_t statement);

/* Of a call by LLVM's convention, on the stepper's registers and the group. */
void step_over_call(struct stepper *stepper, struct wave_group *group, uint32_t statement);
