/* Registers that an observer watches until they are written. The machine takes out by itself those that an
 * instruction simply overwrites, and announces any other use of them. */
#pragma once

#include "base/arena.h"
#include "base/vectorised.h"
#include "sim/exec/fields.h"
#include "sim/run/machine/register_set.h"

/* A zeroed one watches nothing. */
struct register_watch {
    struct register_set registers;
    uint64_t lanes; /* In which a VGPR has to be overwritten. */
    uint16_t vgprs; /* Any use of a higher one is announced, */
    bool is_strict; /* or with this, any use at all. */
};

/* Of one instruction, or of several in a row. */
struct register_summary {
    struct register_set awkward; /* Those that are read, or written in part, before they are overwritten. */
    struct register_set overwritten;
    unsigned vgpr_end;
};

/* Which bits of which registers an instruction uses. */
struct register_bits {
    struct register_summary summary;
    const struct register_field *fields;
    unsigned field_count;
    struct moved_registers moved;
    bool crosses_lanes;
};

/* `named` are the registers that the operation names. */
const struct register_bits *register_bits_new(const struct operation *operation,
                                              const struct register_set *named, bool wave64,
                                              struct arena *arena);
void register_summary_append(struct register_summary *summary, const struct register_summary *next);
/* How many VGPRs the fields need. */
unsigned fields_vgpr_end(const struct register_field *fields, unsigned count);

/* False, with nothing done, if the use has to be announced. */
static ALWAYS_INLINE bool register_watch_overwrite(struct register_watch *watch,
                                                   const struct register_summary *summary, uint64_t exec)
{
    if (watch->is_strict || summary->vgpr_end > (watch->lanes & ~exec ? 0 : watch->vgprs) ||
        register_sets_meet(&summary->awkward, &watch->registers))
        return false;
    register_set_subtract(&watch->registers, &summary->overwritten);
    return true;
}
