/* The text that the assembler is given: the user's lines, spelt as it wants them, with a marker before each
 * that may lay down code. A marker is a relocation that changes nothing, so the object says which line each
 * of its bytes came from, and the user's own .loc lines are left to speak of the high-level source. */
#pragma once

#include "isa/macros/source_lines.h"

struct marked_text {
    GString *text;
    GArray *lines;    /* uint32_t: for each line of `text`, an index into the source's lines. */
    bool uses_halves; /* It names the 16-bit halves of registers. */
};

/* A marker's value is this plus an index into the source's lines, to tell it from the user's own. */
#define MARKER_BASE UINT64_C(0x77730000000)

/* Also turns lines that hold S_WAITCNT_FENCE_soft, which LLVM cannot assemble, into fences. */
struct marked_text marked_text_write(struct source_lines *source, struct parser *parser);
void marked_text_clear(struct marked_text *marked);
