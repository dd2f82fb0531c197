/* gfx1250 has 1,024 VGPRs, and an operand names one of 256 in the bank that s_set_vgpr_msb chose for it. */
#pragma once

#include "isa/instruction.h"

/* The operand's first register under the setting `msbs`. */
unsigned banked_register(const struct instruction *instruction, const struct operand *operand, unsigned msbs);

/* The setting after an instruction. It stays as it was after an s_setreg_b32, whose value is not known here.
 */
unsigned banks_after(const struct instruction *instruction, unsigned msbs);
