/* Which bits of a wave's registers hold nothing. */
#pragma once

#include "sim/run/machine/register_watch.h"
#include "sim/run/unwritten/rows.h"

/* Most registers go from never written to wholly written in one step, and never need a row. */
struct unwritten_registers {
    struct register_watch *watch; /* Those with any such bits, in the lanes that have a work-item. */
    struct register_set with_rows;
    struct unwritten_row *rows; /* By register number, once one is needed. */
    unsigned end;               /* Past the highest number. */
};

static inline bool registers_lack(const struct unwritten_registers *registers, unsigned reg)
{
    return reg < registers->end && register_set_has(&registers->watch->registers, reg);
}

/* After changing it, call registers_settle. */
struct unwritten_row *registers_row(struct unwritten_registers *registers, unsigned reg);

static inline void registers_settle(struct unwritten_registers *registers, unsigned reg)
{
    register_set_put(&registers->watch->registers, reg, registers->rows[reg].lanes);
}

/* Gives every lane of the register other unwritten bits. */
void registers_assign(struct unwritten_registers *registers, unsigned reg, const uint32_t *bits,
                      struct unwritten_origin origin);
void registers_clear(struct unwritten_registers *registers);
