/* Finds what an instruction makes of bits that hold nothing, by executing it on the side with several
 * fillings for them. A bit of a result that differs between fillings depends on them. So no instruction needs
 * a rule of its own, and nothing is blamed that masks, selects or shifts such bits away. */
#pragma once

#include "sim/exec/fields.h"
#include "sim/run/unwritten/registers.h"

struct trial_subject {
    const struct operation *operation;
    uint32_t statement;
    const struct register_field *fields;
    unsigned field_count;
    struct wave *wave; /* It is left as it is. */
    struct unwritten_registers *registers;
    struct unwritten_origin origin; /* What the results are blamed on. */
};

/* These work on `spare`, a wave of the same size. */

/* Updates the results' registers. Returns whether the next statement or MODE depends on the filling. */
bool trial_compute(const struct trial_subject *subject, struct wave *spare);
/* Gives the bits of the data to be written that depend on it, and returns the lanes whose address does. */
uint64_t trial_access(const struct trial_subject *subject, struct wave *spare, struct access_data *bits);
/* Updates the registers that take data with these unwritten bits. */
void trial_complete(const struct trial_subject *subject, struct wave *spare, uint64_t lanes,
                    const struct access_data *bits);
