/* An operation as the files of this folder see it. Each kind of instruction has a decoder, which returns
 * false for an instruction that is not its own or that it cannot make sense of. */
#pragma once

#include "sim/exec/execute.h"
#include "sim/exec/spelling.h"

/* Changes registers and nothing else. `plan` is whatever its decoder prepared. */
typedef void computation(const void *plan, struct wave *wave, uint64_t lanes);

struct decoded;
typedef struct step control(const struct decoded *decoded, struct wave *wave, uint32_t statement);

struct decoded {
    struct operation operation;
    const struct program *program;
    unsigned vgpr_end; /* One past the highest VGPR that it names. */
    computation *compute;
    control *control; /* If there is no `compute`. */
    const void *plan;
    const struct dpp *dpp; /* Applied before `compute`, or NULL. */
};

static inline const struct decoded *decoded_of(const struct operation *operation)
{
    return (const struct decoded *)operation;
}

struct decoding {
    const struct instruction *instruction;
    struct spelling mnemonic;
    bool wave64;
    struct arena *arena;
};

bool alu_decode(const struct decoding *in, struct decoded *out);
bool lanes_decode(const struct decoding *in, struct decoded *out);
bool matrix_decode(const struct decoding *in, struct decoded *out);
bool control_decode(const struct decoding *in, struct decoded *out);
bool access_decode(const struct decoding *in, struct decoded *out);

/* The operand at `index` if it is `count` registers of the right file, else NULL. */
const struct operand *decoding_registers(const struct decoding *in, unsigned index, bool vector,
                                         unsigned count);

/* Marks all that the instruction writes as unknown, and goes on to the next statement. */
struct step execute_unknown(const struct decoded *decoded, struct wave *wave, uint32_t statement);
