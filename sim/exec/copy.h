/* What gfx1250's async copies move, and what an arrival does to a barrier cell in LDS (CDNA5 ISA guide,
 * sections 10.8 and 11.2.2). */
#pragma once

#include "sim/exec/operation.h"

enum { CELL_BYTES = 8 };

/* As much of a copy as one access can hold. */
struct copy_batch {
    unsigned size;         /* Of each lane's piece. */
    uint64_t lanes, zeros; /* The second are those that read nothing, and write zeros. */
    uint64_t global[MAX_LANES];
    uint32_t lds[MAX_LANES];
};

/* Or an arrival at a barrier cell. Neither is an operation that `accesses_memory`. */
static inline bool opcode_copies(const struct opcode *opcode)
{
    return (opcode->action >= ACTION_ASYNC_TO_LDS && opcode->action <= ACTION_ASYNC_ARRIVE) ||
           opcode->operation == STEM_BARRIER_ARRIVE;
}

/* Compilers turn a lane of a load off by giving it an address beyond `largest_lds`. */
void async_copy_describe(const struct instruction *instruction, struct wave *wave, uint32_t largest_lds,
                         struct copy_batch *batch);

/* Each lane is to count the cell at its address down by its first word of data. */
void arrival_describe(const struct instruction *instruction, struct wave *wave, struct access *access);
/* The one that a tensor descriptor asks for. */
void arrival_at(uint32_t address, struct access *access);
uint64_t cell_counted_down(uint64_t cell, uint32_t amount);
/* Gives a lane what its cell held, if the instruction returns that. */
void arrival_complete(const struct instruction *instruction, struct wave *wave, unsigned lane, uint64_t cell);
