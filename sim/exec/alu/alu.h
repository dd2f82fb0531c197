/* Arithmetic instructions, reduced to passes. */
#pragma once

#include "sim/exec/alu/pass.h"
#include "sim/exec/decoded.h"

/* A VOPD pair, a packed operation, a swap and a saveexec have two. Both read before either writes. */
enum { MAX_PASSES = 2 };

struct alu_plan {
    unsigned pass_count;
    uint32_t mode_mask; /* The bits of MODE that its shortcuts depend on. */
    struct alu_pass passes[MAX_PASSES];
};

/* These take an alu_plan. */
computation alu_compute;
/* For passes with shortcuts and whole VGPRs as results, of which only the first has a flag. Faster. */
computation alu_compute_words;
/* The same for one pass of a wave32. */
computation alu_compute_word;
/* For one pass of a formula with a wide shortcut, whose sources are whole registers or scalars. */
computation alu_compute_wide;
/* For scalar passes of integer formulas only, and faster. */
computation alu_compute_scalar;

/* Prepares a pass for the functions that take shortcuts. */
void alu_bind_words(struct alu_pass *pass, unsigned lanes, struct arena *arena);

/* A pass that copies. */
struct alu_pass alu_move(struct operand_place target, struct operand_place source);

/* Moves whose registers are swapped, or offset by M0. */
bool moves_decode(const struct decoding *in, struct decoded_operation *out);
computation moves_compute;
/* The copy that such a move makes with the wave's M0. A scalar that is out of range is replaced as on the
 * hardware; a VGPR may be beyond the file. */
struct alu_pass moves_resolve(const void *move_plan, const struct wave *wave);
