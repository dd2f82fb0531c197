/* Evaluates floating-point passes: what MODE and the output modifiers do around a formula. */
#pragma once

#include "sim/exec/alu/pass.h"
#include "sim/exec/mode.h"

/* DENORM_KEEP_INPUT and DENORM_KEEP_OUTPUT. */
static inline unsigned reals_kept_denormals(const struct alu_pass *pass, uint32_t mode, enum type type)
{
    unsigned traits = pass->formula->traits;
    if ((traits & FLUSHES) && type == F32)
        return 0;
    return mode_denormals(mode, type) | (traits & KEEPS_INPUT ? DENORM_KEEP_INPUT : 0) |
           (traits & KEEPS_OUTPUT ? DENORM_KEEP_OUTPUT : 0);
}

/* Gives the results of the first `count` lanes, and returns their flags. */
uint64_t reals_evaluate(const struct alu_pass *pass, const struct wave *wave, unsigned count, uint64_t *bits);
void reals_evaluate_dot(const struct alu_pass *pass, const struct wave *wave, uint32_t sums[MAX_LANES]);
