/* The code sequences that carry out LLVM's memory model: what a load, store, read-modify-write or fence
 * becomes on each target. `lower`, the C front end of `litmus`, and soft fences all take them from here. */
#pragma once

#include "isa/fence.h"
#include "isa/waits.h"
#include "sim/memory_system.h"

struct lowering {
    enum generation generation;
    const struct target
        *target; /* Spells the waits. It is gfx900 for gfx6 to gfx8, which spell them alike. */
    /* A workgroup's waves may be on several CUs: WGP mode from gfx10 on, TG_SPLIT on gfx90a and gfx942. */
    bool spans_cus;
    bool sys_store_waits; /* Wait before atomic SCOPE_SYS stores too, as documented. llc 22 does not. */
};

/* In the mode that the function's descriptor asks for; with no function, in the compiler's default mode. */
struct lowering lowering_for(const struct target *target, const struct function *function);
/* The same for a processor's name, from gfx600 on. False if it is not known. */
bool lowering_named(struct span name, struct lowering *lowering);

enum source_kind {
    LOWER_LOAD,
    LOWER_STORE,
    LOWER_RMW,
    LOWER_COMPARE_SWAP,
};

struct source_access {
    enum source_kind kind;
    enum ordering ordering;
    enum sync_scope scope; /* Ignored unless the access is atomic. */
    unsigned
        spaces; /* ADDRESS_SPACE_GLOBAL, ADDRESS_SPACE_LDS, ADDRESS_SPACE_SCRATCH or ADDRESS_SPACES_FLAT. */
    bool is_volatile, is_nontemporal;
    bool discards_result;           /* Of a read-modify-write. */
    bool is_one_as;                 /* It orders only its own address space, as OpenCL's atomics do. */
    enum ordering failure_ordering; /* Of a compare-and-swap. ORDERING_NOT_ATOMIC stands for monotonic. */
};

enum sequence_step_kind { SEQUENCE_WAIT, SEQUENCE_WRITE_BACK, SEQUENCE_INVALIDATE, SEQUENCE_ACCESS };

struct sequence_step {
    enum sequence_step_kind kind;
    /* A wait: a bit for each enum counter that must be zero. Only counters that the target has appear. */
    unsigned counters;
    /* A wait: loads that copy straight into LDS must be complete too. They count on COUNTER_LOAD, so this
     * asks for more than `counters` only where that is absent, and only while such a copy is in flight. */
    bool awaits_lds_copies;
    /* A write-back or invalidate: how far it must reach (a wider one does as well), and its mnemonic. */
    enum scope scope;
    const char *mnemonic;
    /* A write-back or invalidate: the whole instruction. The access: its modifiers, each after a space. */
    char text[48];
};

enum { MAX_SEQUENCE_STEPS = 8 };

/* In program order. Two waits are never neighbours. */
struct sequence {
    unsigned count;
    struct sequence_step steps[MAX_SEQUENCE_STEPS];
};

/* Empty if the fence needs nothing. A wait that follows a write-back waits for the write-back as well. */
struct sequence lower_fence(const struct lowering *lowering, struct fence fence);

/* Why there is no such access, or NULL if there is. */
const char *access_objection(const struct lowering *lowering, const struct source_access *access);
struct sequence lower_access(const struct lowering *lowering, const struct source_access *access);

static inline bool source_access_returns(const struct source_access *access)
{
    return access->kind == LOWER_LOAD || (access->kind != LOWER_STORE && !access->discards_result);
}

/* One instruction serves both outcomes of a compare-and-swap, so it has the stronger of their orderings. */
enum ordering access_ordering(const struct source_access *access);

/* A wait step's counters, each with the count 0. */
struct wait sequence_step_wait(const struct sequence_step *step);

static inline bool ordering_acquires(enum ordering ordering)
{
    return ordering == ORDERING_ACQUIRE || ordering >= ORDERING_ACQ_REL;
}

static inline bool ordering_releases(enum ordering ordering)
{
    return ordering >= ORDERING_RELEASE;
}
