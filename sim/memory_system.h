/* The memory system of each generation: its caches, who shares each, the scopes that each serves, and how
 * instructions spell a scope. Every engine takes these facts from here.
 *
 * Levels and scopes have GFX12's names on every generation (RDNA4 ISA guide, section 4.1.1). */
#pragma once

#include "isa/program.h"

/* Processors that share a memory system. The first two are older than any `struct target`. */
enum generation {
    GENERATION_GFX6,
    GENERATION_GFX7, /* and gfx8 */
    GENERATION_GFX9,
    GENERATION_GFX90A,
    GENERATION_GFX942,
    GENERATION_GFX10,
    GENERATION_GFX11,
    GENERATION_GFX120X,
    GENERATION_GFX125X,
    GENERATION_COUNT,
};

/* A vector access meets GL0, GL1 and GL2 in turn; a scalar one, the scalar cache and GL2. */
enum cache_level { CACHE_SCALAR, CACHE_GL0, CACHE_GL1, CACHE_GL2, CACHE_LEVEL_COUNT };

#define CACHE_BIT(level) (1U << (level))

enum cache_sharers { SHARED_BY_CU, SHARED_BY_WGP, SHARED_BY_ENGINE, SHARED_BY_DEVICE };

enum memory_kind {
    MEMORY_FINE,     /* GL2 caches it, and is not coherent with the host. */
    MEMORY_COHERENT, /* GL2 and memory always agree. */
    MEMORY_COARSE,   /* As fine, but SCOPE_SYS reaches no further than SCOPE_DEV. */
    MEMORY_KIND_COUNT,
};

struct cache_description {
    const char *name; /* NULL where the generation has no such level. */
    enum cache_sharers sharers;
    enum scope serves[MEMORY_KIND_COUNT]; /* The widest scope. */
};

enum { SCOPE_COUNT = SCOPE_SYS + 1, MAX_INVALIDATES = 2, MAX_CUS_PER_WGP = 2 };

struct cache_operation {
    const char *mnemonic, *modifiers;
    enum scope scope;
};

/* What a compiler writes. Modifiers each follow a space, and NULL is none. */
struct cache_spelling {
    const char *load[SCOPE_COUNT], *store[SCOPE_COUNT], *rmw[SCOPE_COUNT]; /* Of atomic accesses. */
    const char *returning;
    const char *is_volatile[2], *is_nontemporal[2]; /* Of a load, and of a store. */
    struct cache_operation write_back[SCOPE_COUNT], invalidate[SCOPE_COUNT][MAX_INVALIDATES];
};

struct scope_reading;

struct memory_system {
    enum generation generation;
    /* A WGP has the LDS and holds whole workgroups. It counts as one CU if it has one vector cache. */
    unsigned cus_per_wgp;
    const struct cache_description *caches; /* By enum cache_level. */
    const struct scope_reading *readings;   /* How cache bits give a scope; NULL if there is a field. */
    struct cache_spelling spelling;
};

extern const struct memory_system memory_systems[GENERATION_COUNT];

const struct memory_system *memory_system_of(const struct target *target);

/* What an instruction does to the caches. The sets have a CACHE_BIT for each level. */
struct cache_effect {
    enum scope scope;    /* How far it reaches. */
    uint8_t answered_by; /* Of an access: the levels that may answer it. It passes the others. */
    uint8_t invalidates, writes_back;
};

/* On memory of this kind. MEMORY_FINE is the kind with the most to maintain. */
struct cache_effect cache_effect_of(const struct memory_system *system, const struct instruction *instruction,
                                    enum memory_kind kind);

/* Whether the level may answer an access of this scope. If not, the access passes on outward, and a
 * global_inv or global_wb of this scope acts on the level, unless that is the scalar cache. */
static inline bool cache_answers(const struct memory_system *system, enum cache_level level,
                                 enum memory_kind kind, enum scope scope)
{
    return scope <= system->caches[level].serves[kind];
}

/* The narrowest scope whose accesses to fine memory pass the level. */
static inline enum scope scope_passing(const struct memory_system *system, enum cache_level level)
{
    return system->caches[level].serves[MEMORY_FINE] + 1;
}

/* The narrowest scope at which the waves of a workgroup see each other's vector accesses. */
static inline enum scope workgroup_scope(const struct memory_system *system, bool spans_cus)
{
    bool has_several = spans_cus && system->caches[CACHE_GL0].sharers == SHARED_BY_CU;
    return has_several ? scope_passing(system, CACHE_GL0) : SCOPE_CU;
}
