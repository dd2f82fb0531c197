/* What each scope means at each cache of gfx120x (RDNA4 ISA guide, section 4.1.1). */
#pragma once

#include "isa/modifiers.h"

#include <stdbool.h>

/* Each CU has a GL0. A WGP has the LDS and the scalar cache, and holds whole workgroups. */
enum { CUS_PER_WGP = 2 };

enum cache_level { CACHE_SCALAR, CACHE_GL0, CACHE_GL1, CACHE_GL2, CACHE_LEVEL_COUNT };

enum memory_kind {
    MEMORY_FINE,     /* GL2 caches it, and is not coherent with the host. */
    MEMORY_COHERENT, /* GL2 and memory always agree. */
    MEMORY_COARSE,   /* As fine, but SCOPE_SYS reaches no further than SCOPE_DEV. */
    MEMORY_KIND_COUNT,
};

/* "GL0" */
const char *cache_level_name(enum cache_level level);

/* Whether the cache may answer an access of this scope. If not, the access passes on outward. */
bool cache_serves(enum cache_level level, enum memory_kind kind, enum scope scope);

/* Whether a global_inv or global_wb of this scope acts on the cache. The scalar cache has its own. */
bool cache_is_maintained(enum cache_level level, enum memory_kind kind, enum scope scope);

/* The narrowest scope whose accesses pass the cache. For all but GL2, where there may be none. */
enum scope scope_beyond(enum cache_level level);
