/* What LLVM has said so far, so that it is seldom asked. Threads and inputs may share a cache. */
#pragma once

#include "isa/disassembly/template.h"

struct disassembly_cache;

struct disassembly_cache *disassembly_cache_new(void);
void disassembly_cache_free(struct disassembly_cache *cache);

/* Gives what `source` would: the text of the instruction that the bytes start with, and `size` cut down to
 * that instruction's. False if the source has none. The code is at most LONGEST_ENCODING bytes. */
bool disassembly_cache_get(struct disassembly_cache *cache, struct machine_code *code,
                           disassembly_source source, void *context, char text[LONGEST_DISASSEMBLY]);
