/* The memory system of gfx120x, for code that does not yet take it from its target. */
#pragma once

#include "sim/memory_system.h"

enum { CUS_PER_WGP = 2 };

static inline const char *cache_level_name(enum cache_level level)
{
    return memory_systems[GENERATION_GFX120X].caches[level].name;
}

static inline bool cache_serves(enum cache_level level, enum memory_kind kind, enum scope scope)
{
    return cache_answers(&memory_systems[GENERATION_GFX120X], level, kind, scope);
}

static inline bool cache_is_maintained(enum cache_level level, enum memory_kind kind, enum scope scope)
{
    return level != CACHE_SCALAR && !cache_serves(level, kind, scope);
}

static inline enum scope scope_beyond(enum cache_level level)
{
    return scope_passing(&memory_systems[GENERATION_GFX120X], level);
}
