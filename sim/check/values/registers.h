/* The values of one wave's registers along one path, which the caller chooses statement by statement. */
#pragma once

#include "sim/check/values/formulas.h"
#include "sim/check/values/launch.h"

/* May be copied, to follow a second path. */
struct register_values {
    struct value_store *store;
    const struct program *program;
    const struct launch_state *launch; /* NULL where the path does not start at a function's entry. */
    bool wave64;
    uint8_t vgpr_msbs;
    /* NULL until read or written. A vector register's value holds for every lane: a write under a narrowed
     * EXEC leaves a VALUE_SELECT. Callers may set any. */
    const struct value *of[REG_COUNT];
};

const struct value *registers_read(struct register_values *registers, unsigned reg);
/* The test of whether EXEC has the lane. */
const struct value *registers_lane_is_active(struct register_values *registers);
/* For formula_source and formula_branch. */
struct register_reader registers_reader(struct register_values *registers);

/* A result with no formula is a VALUE_RESULT at `site`, so give each trip of a loop a site of its own. */
void registers_step(struct register_values *registers, uint32_t index, uint32_t site);
