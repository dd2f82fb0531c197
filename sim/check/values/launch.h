/* What the registers hold as a function starts. */
#pragma once

#include "isa/program.h"
#include "sim/check/values/algebra.h"

struct launch_state {
    const struct target *target;
    const struct function *function;
    unsigned workgroup_size; /* At most. */
};

/* `launch` is NULL where nothing is known. */
const struct value *launch_value(struct value_store *store, const struct launch_state *launch, unsigned reg);
/* Whether it is the high word of the address of the arguments or the dispatch packet, which no wave writes.
 */
bool is_launch_data_pointer(const struct function *function, const struct value *leaf);
/* A leaf of which nothing is known but the kind of register that holds it. */
const struct value *register_leaf(struct value_store *store, enum value_kind kind, unsigned reg,
                                  uint32_t statement, uint32_t site);
