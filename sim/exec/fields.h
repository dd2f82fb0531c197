/* Which bits of which registers an operation reads and writes, for engines that follow values bit by bit. */
#pragma once

#include "sim/exec/operation.h"

/* Whether a lane's result may come from another lane. */
bool instruction_crosses_lanes(const struct instruction *instruction);

struct register_field {
    uint16_t reg;
    bool is_lane_mask; /* Of a scalar that is read, only the active lanes' bits matter. */
    uint32_t read, written;
};

/* A field for each register that the operation names, hidden ones too. The caller frees them. */
struct register_field *operation_fields(const struct operation *operation, bool wave64, unsigned *count);

/* The VGPRs that a load or store moves whole and unchanged, one for each word at a lane's address. */
struct moved_registers {
    unsigned first, count; /* None for any other operation, or if one of them also gives the address. */
};

struct moved_registers operation_moved_registers(const struct operation *operation);

enum { MAX_INDEXED_FIELDS = 5 };

/* Gives the fields of an operation that is OPCODE_INDEXED, as M0 now makes them, and returns how many. A VGPR
 * may lie beyond those that a wave can have. */
unsigned operation_indexed_fields(const struct operation *operation, const struct wave *wave,
                                  struct register_field fields[MAX_INDEXED_FIELDS]);
