/* What LLVM made of encodings in earlier code objects. The objects of one build have most of theirs in
 * common. Threads may share a cache. */
#pragma once

#include "isa/target.h"

struct disassembly_cache;

struct disassembly_cache *disassembly_cache_new(void);
void disassembly_cache_free(struct disassembly_cache *cache);

struct machine_code {
    const struct target *target;
    bool wave64;
    const uint8_t *bytes;
    size_t size;
};

/* The text of the instruction that the bytes start with, which lasts as long as the cache; or NULL. On
 * finding one it cuts `size` down to that instruction's. */
const char *disassembly_cache_find(struct disassembly_cache *cache, struct machine_code *code);
void disassembly_cache_add(struct disassembly_cache *cache, const struct machine_code *code,
                           const char *text);
