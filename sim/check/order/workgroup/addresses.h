/* Where a memory instruction reaches, from the values of its registers. */
#pragma once

#include "sim/check/order/workgroup/byte_reach.h"
#include "sim/check/order/workgroup/work_items.h"
#include "sim/check/values/registers.h"

/* Start with only `items` set. It owns the patterns of the reaches that it gives. */
struct address_reader {
    struct work_items *items;
    GHashTable *patterns;
    GArray *runs;
    struct arena arena;
};

void address_reader_clear(struct address_reader *reader);

/* Whether the reach depends on the operand, which may be a hidden one. */
bool operand_is_address(const struct instruction *instruction, const struct operand *operand);

/* In LDS for a copy. Of an address in memory, it takes the low word. */
struct byte_reach reach_of_access(struct address_reader *reader, struct register_values *registers,
                                  const struct instruction *instruction);

/* The one that holds where a tensor copy starts in LDS. */
unsigned tensor_address_register(const struct instruction *instruction);
/* Whether a tensor copy may arrive at a barrier in LDS once it is complete. */
bool tensor_may_arrive(struct address_reader *reader, struct register_values *registers,
                       const struct instruction *instruction);
