/* Mnemonics are regular: a prefix, and then words for the stem, the variant and the types, in any order. */
#pragma once

#include "isa/opcode.h"

/* Fills in what the words of `opcode->name` say. Its unit and action must be known. */
void mnemonic_read_words(struct opcode *opcode);
