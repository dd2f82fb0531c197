/* What a share of a launch does to global memory, and whether the shares so far have kept out of each other's
 * way. They have if no byte that one writes is accessed by another. Atomics that return nothing may meet, as
 * they can be made again in order. */
#pragma once

#include "sim/run/machine/gpu.h"
#include "sim/run/plan.h"

#include <stdatomic.h>

/* One share's. A zeroed one is empty. */
struct share_claims {
    struct pages pages; /* struct page_claim */
    GArray *updates;    /* Its atomics that return nothing, lane by lane. */
    bool by_statement;  /* Each statement has claims of its own. */
    bool is_entangled;  /* It has done something that others may depend on in another way, and was stopped. */
};

void share_claims_clear(struct share_claims *claims);

/* The machine is stopped once `is_in_vain` is set. */
void observe_claims(struct gpu *gpu, struct share_claims *claims, const atomic_bool *is_in_vain);

/* Those of all shares so far. */
struct settled_claims {
    struct memory *memory; /* A fork, with all that they have written. */
    struct pages owned;    /* By page: the bytes of each kind of claim. */
    struct pages pages;    /* Their claims, if those are by statement. */
};

void settled_claims_clear(struct settled_claims *settled);

/* `memory` is what the share left. False if it has got in the way of an earlier one. */
bool claims_settle(struct settled_claims *settled, struct share_claims *claims, struct memory *memory);

/* Writes to the launch's real memory, and tells the plan's listener. The shares' code must still be there. */
void claims_commit(struct settled_claims *settled, const struct run_plan *plan, struct memory *memory);
