/* Which results of an ALU instruction mean nothing, when some of its sources hold nothing. Compilers leave
 * the unused parts of a value undefined, so a result counts only if all of it depends on such a source. */
#pragma once

#include "isa/instruction.h"

/* For each operand, a bit for each of its registers that holds nothing. */
typedef uint32_t empty_words;

/* The same for the instruction's results, of which a scalar flag or mask goes by the first word. */
empty_words empty_results(const struct instruction *instruction, const empty_words *operands, bool wave64);
