/* Faults of order as the analyses find them, on any number of paths, before they are made into findings. */
#pragma once

#include "sim/check/paths/milestones.h"
#include "traces/finding.h"

/* In the order that they are reported at one statement. */
enum fault_kind {
    /* `cause` is in flight at a barrier's signal, and `access` meets it in another wave. */
    FAULT_LDS_WRITE,
    FAULT_LDS_READ,
    FAULT_GLOBAL_WRITE,
    FAULT_INVALIDATE,
    /* `cause` is in flight at an instruction of the same wave. */
    FAULT_COPY,
    FAULT_WRITE_BACK,
    FAULT_FLAG_READ,
    FAULT_SCRATCH_STORE,
    /* No fault: `cause` is older than one that has, so the same wait retires it. */
    FAULT_NONE,

    /* No wait mends these. `cause` is another wave's access, with no barrier between. */
    FAULT_NO_BARRIER,
    FAULT_RACE, /* The same with no copy, or with two. It is not reported: that is for `run`. */
    /* `cause` is the signal before. */
    FAULT_SECOND_SIGNAL,
    /* Of a wait, with no `cause`. */
    FAULT_NO_OWN_SIGNAL,
    FAULT_NO_SIGNAL,
    FAULT_NOT_JOINED,
};

enum overlap { OVERLAP_NEVER, OVERLAP_MAYBE, OVERLAP_SURELY };

struct overlap_answer {
    enum overlap overlap;
    /* Where two accesses surely do: */
    uint8_t waves[2];
    bool has_address;
    uint32_t address;
};

struct order_fault {
    uint32_t statement, kind, cause;
    enum severity severity;
    uint32_t access;
    uint8_t stream, age; /* The cause's. */
    struct milestones milestones;
    struct overlap_answer meeting;
};

/* An empty set of struct order_fault, which keeps the worst for each statement, kind and cause. */
GHashTable *order_faults_new(void);
/* Returns whether it needs a wait that the set did not. */
bool order_faults_add(GHashTable *faults, const struct order_fault *fault);
