/* An operation as the files of this folder see it. Each kind of instruction has a decoder, which returns
 * false for an instruction that is not its own or that it cannot make sense of. */
#pragma once

#include "sim/exec/operation.h"

/* Changes registers and nothing else. `plan` is whatever its decoder prepared. */
typedef void computation(const void *plan, struct wave *wave, uint64_t lanes);

struct decoded_operation;
typedef struct step control(const struct decoded_operation *decoded, struct wave *wave, uint32_t statement);

struct decoded_operation {
    struct operation operation;
    const struct program *program;
    unsigned vgpr_end; /* One past the highest VGPR that it names. */
    computation *compute;
    control *control; /* If there is no `compute`. */
    bool has_passes;  /* Its plan is an alu_plan with vector passes. */
    const void *plan;
    const struct dpp *dpp; /* Applied before `compute`, or NULL. */
};

static inline const struct decoded_operation *decoded_of(const struct operation *operation)
{
    return (const struct decoded_operation *)operation;
}

struct decoding {
    const struct instruction *instruction;
    const struct opcode *opcode;
    bool wave64, is_gfx1250;
    struct arena *arena;
};

bool alu_decode(const struct decoding *in, struct decoded_operation *out);
bool lanes_decode(const struct decoding *in, struct decoded_operation *out);
bool matrix_decode(const struct decoding *in, struct decoded_operation *out);
bool wide_matrix_decode(const struct decoding *in, struct decoded_operation *out);
bool narrowing_decode(const struct decoding *in, struct decoded_operation *out);
bool control_decode(const struct decoding *in, struct decoded_operation *out);
bool access_decode(const struct decoding *in, struct decoded_operation *out);

/* The operand at `index` if it is `count` registers of the right file, else NULL. */
const struct operand *decoding_registers(const struct decoding *in, unsigned index, bool vector,
                                         unsigned count);

/* If any lane of a source of a matrix instruction is unknown, so is all of its result. */
void matrix_propagate_unknown(const struct instruction *instruction, struct wave *wave);

/* With EXEC unknown, so is everything that a vector instruction would do. */
static inline struct step step_after(const struct wave *wave, uint32_t statement)
{
    struct unknown exec = wave_unknown_range(wave, REG_EXEC, wave->lanes / 32);
    return exec.lanes ? (struct step){OUTCOME_UNKNOWN, exec.origin}
                      : (struct step){OUTCOME_NEXT, statement + 1};
}

/* Marks all that the instruction writes as unknown, and goes on to the next statement. */
struct step execute_unknown(const struct decoded_operation *decoded, struct wave *wave, uint32_t statement);
