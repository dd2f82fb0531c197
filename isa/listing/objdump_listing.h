/* Reads what `llvm-objdump -d` prints. Its text is exact, so this needs no LLVM, and the text may be edited.
 */
#pragma once

#include "isa/reading.h"

/* Whether the text has a line such as "0000000000001000 <name>:". */
bool objdump_listing_recognises(struct span text);

/* NULL after adding a problem. */
struct program *objdump_listing_read(const struct reading *reading, GBytes *text);
