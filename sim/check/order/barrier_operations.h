/* What an instruction does to a barrier, and the kinds of access that barriers are there to order. */
#pragma once

#include "sim/effects.h"
#include "sim/memory_system.h"

enum barrier_operation {
    BARRIER_NO_OPERATION,
    BARRIER_SIGNAL,
    BARRIER_WAIT,
    BARRIER_SIGNAL_AND_WAIT,
    BARRIER_JOIN,
    BARRIER_LEAVE,
};

/* As an operand names them (CDNA5 ISA guide, section 5.6.3). The named barriers are 1 to 16. */
enum { BARRIER_ID_CLUSTER = -3, BARRIER_ID_WORKGROUP = -1, LAST_NAMED_BARRIER = 16 };

static inline enum barrier_operation barrier_operation_of(const struct instruction *instruction)
{
    switch (instruction->opcode->action) {
    case ACTION_BARRIER:
        return BARRIER_SIGNAL_AND_WAIT;
    case ACTION_BARRIER_SIGNAL:
        return BARRIER_SIGNAL;
    case ACTION_BARRIER_WAIT:
        return BARRIER_WAIT;
    default:
        return instruction->opcode->stem == STEM_BARRIER_JOIN    ? BARRIER_JOIN
               : instruction->opcode->stem == STEM_BARRIER_LEAVE ? BARRIER_LEAVE
                                                                 : BARRIER_NO_OPERATION;
    }
}

static inline bool waits_at_barrier(const struct instruction *instruction)
{
    enum barrier_operation operation = barrier_operation_of(instruction);
    return operation == BARRIER_WAIT || operation == BARRIER_SIGNAL_AND_WAIT;
}

/* Of a signal, wait or join whose operand is a number. That of a wait is printed as 16 bits with no sign. */
static inline int barrier_id(const struct instruction *instruction)
{
    return instruction->explicit_count ? (int16_t)instruction->operands[0].integer : BARRIER_ID_WORKGROUP;
}

/* Whether it drops what the vector caches below the device's hold. */
static inline bool invalidates_for_device(const struct target *target, const struct instruction *instruction)
{
    struct cache_effect effect = cache_effect_of(memory_system_of(target), instruction, MEMORY_FINE);
    return (effect.invalidates & ~CACHE_BIT(CACHE_SCALAR)) && effect.scope >= SCOPE_DEV;
}

enum {
    COPY_OPERATIONS = OPERATION_BIT(COPY_TO_LDS) | OPERATION_BIT(COPY_FROM_LDS),
    LDS_OPERATIONS = OPERATION_BIT(LDS_READ) | OPERATION_BIT(LDS_WRITE) | COPY_OPERATIONS,
    FLAT_OPERATIONS = OPERATION_BIT(FLAT_READ) | OPERATION_BIT(FLAT_WRITE),
    GLOBAL_OPERATIONS = OPERATION_BIT(GLOBAL_READ) | OPERATION_BIT(GLOBAL_WRITE),
    WRITING_OPERATIONS = OPERATION_BIT(LDS_WRITE) | OPERATION_BIT(COPY_TO_LDS) | OPERATION_BIT(FLAT_WRITE) |
                         OPERATION_BIT(GLOBAL_WRITE),
};
