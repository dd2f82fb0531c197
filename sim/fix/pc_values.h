/* Follows the addresses that code works out from the PC, through a program and its revision side by side. */
#pragma once

#include "sim/fix/revision.h"

static inline bool instruction_reads_pc(const struct instruction *instruction)
{
    enum action action = instruction->opcode->action;
    return action == ACTION_GET_PC || action == ACTION_CALL || action == ACTION_RELATIVE_JUMP;
}

/* The first statement of the original that uses such an address, where that may no longer lead to the same
 * code or data; or NO_STATEMENT. */
uint32_t first_stray_pc_value(const struct revision *revision);
