/* Follows the addresses that code works out from the PC, through a program and its revision side by side. */
#pragma once

#include "sim/fix/revision.h"

/* The first statement of the original that uses such an address, where that may no longer lead to the same
 * code or data; or NO_STATEMENT. */
uint32_t first_stray_pc_value(const struct revision *revision);
