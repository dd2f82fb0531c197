#include "sim/scopes.h"

static const struct {
    const char *name;
    enum scope scope[MEMORY_KIND_COUNT]; /* The widest that it serves. */
} caches[CACHE_LEVEL_COUNT] = {
    [CACHE_SCALAR] = {"scalar cache", {SCOPE_CU, SCOPE_CU, SCOPE_CU}},
    [CACHE_GL0] = {"GL0", {SCOPE_CU, SCOPE_CU, SCOPE_CU}},
    [CACHE_GL1] = {"GL1", {SCOPE_SE, SCOPE_SE, SCOPE_SE}},
    [CACHE_GL2] = {"GL2", {SCOPE_DEV, SCOPE_SYS, SCOPE_SYS}},
};

const char *cache_level_name(enum cache_level level)
{
    return caches[level].name;
}

bool cache_serves(enum cache_level level, enum memory_kind kind, enum scope scope)
{
    return scope <= caches[level].scope[kind];
}

bool cache_is_maintained(enum cache_level level, enum memory_kind kind, enum scope scope)
{
    return level != CACHE_SCALAR && !cache_serves(level, kind, scope);
}

enum scope scope_beyond(enum cache_level level)
{
    return caches[level].scope[MEMORY_FINE] + 1;
}
