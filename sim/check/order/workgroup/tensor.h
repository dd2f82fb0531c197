/* The LDS side of a tensor descriptor (CDNA5 ISA guide, section 10.11.4). */
#pragma once

#include "isa/tensor_fields.h"
#include "sim/check/order/workgroup/byte_reach.h"

/* One wave's. Where a field has its bit in `bounded`, it is only the most that it can be. */
struct tensor_descriptor {
    uint32_t fields[TENSOR_LDS_FIELD_COUNT];
    uint32_t bounded;
    bool is_load;
};

/* Appends the struct byte_run of the copy. False if it may reach less than those. */
bool tensor_runs(const struct tensor_descriptor *descriptor, uint32_t waves, GArray *runs);
