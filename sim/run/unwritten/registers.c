#include "sim/run/unwritten/registers.h"

static uint64_t lanes_of(const struct unwritten_registers *registers, unsigned reg)
{
    return register_is_vector(reg) ? registers->watch->lanes : 1;
}

struct unwritten_row *registers_row(struct unwritten_registers *registers, unsigned reg)
{
    g_assert(reg < registers->end);
    if (!registers->rows)
        registers->rows = g_new(struct unwritten_row, registers->end);
    struct unwritten_row *row = &registers->rows[reg];
    if (!register_set_has(&registers->with_rows, reg))
        *row = row_never_written(lanes_of(registers, reg));
    register_set_put(&registers->with_rows, reg, true);
    if (!registers_lack(registers, reg))
        row_clear(row);
    return row;
}

void registers_assign(struct unwritten_registers *registers, unsigned reg, const uint32_t *bits,
                      struct unwritten_origin origin)
{
    if (reg >= registers->end)
        return;
    struct unwritten_row *row = registers_row(registers, reg);
    bool is_new = false;
    FOR_EACH_LANE(lane, lanes_of(registers, reg))
        is_new |= bits[lane] != 0;
    row_clear(row);
    if (is_new)
        FOR_EACH_LANE(lane, lanes_of(registers, reg))
            row_put(row, lane, bits[lane]);
    row->origin = origin;
    registers_settle(registers, reg);
}

void registers_clear(struct unwritten_registers *registers)
{
    for (unsigned word = 0; registers->rows && word < REGISTER_SET_WORDS; word++)
        FOR_EACH_BIT(bit, registers->with_rows.words[word])
            row_clear(&registers->rows[64 * word + bit +
                                       (word < SCALAR_SET_WORDS ? 0 : REG_VGPR - 64 * SCALAR_SET_WORDS)]);
    g_free(registers->rows);
}
