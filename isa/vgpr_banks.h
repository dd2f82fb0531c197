/* gfx1250 has 1,024 VGPRs, and an operand names one of 256 in the bank that s_set_vgpr_msb chose for it. */
#pragma once

#include "isa/program.h"
#include "isa/register_uses.h"

/* The operand's first register under the setting `msbs`. */
unsigned banked_register(const struct instruction *instruction, const struct operand *operand, unsigned msbs);

/* The setting after an instruction. It stays as it was after an s_setreg_b32, whose value is not known here.
 */
unsigned banks_after(const struct instruction *instruction, unsigned msbs);

/* MODE holds the setting too, in another order. */
unsigned banks_in_mode(uint32_t mode);
uint32_t mode_with_banks(uint32_t mode, unsigned msbs);

/* Gives every VGPR operand its full number, so that an engine need not know of banks. A statement is taken to
 * have the setting of the one before it, or else of the first jump to it. Whoever executes the program must
 * hold each jump to `program->banks`. */
void program_resolve_banks(struct program *program);

static inline unsigned use_in_bank(const struct operand_use *use, unsigned banks)
{
    return banks ? banked_register(use->half, use->operand, banks) : use->first;
}
