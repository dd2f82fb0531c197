/* What the run shows a load to be for. In LDS and at CU scope, an atomic load is the same instruction as a
 * plain one. */
#pragma once

#include "sim/run/machine/gpu.h"

struct load_role {
    /* Its wave would repeat it until the value changes. A poll that finds its flag set never loops, so that
     * is rehearsed. */
    bool is_poll;
    uint8_t refreshes; /* The caches that such a loop invalidates on each trip, a CACHE_BIT each. */
    bool is_repeated;  /* The loop comes back to this very statement. */
    bool is_guess;     /* It gave a compare-and-swap loop the value to try first. */
    bool is_peek;      /* See atomic_may_follow_peek. It is no poll, and it races only with atomics. */
    bool is_untried;   /* There was no time left to rehearse it. */

    uint32_t reread_by; /* Another statement that was its wave's next load, of the same address; or
                           NO_STATEMENT. */
    unsigned trials;
    uint32_t written, present; /* The values of the latest trial. */
};

/* A zeroed one knows of no role. */
struct load_roles {
    GHashTable *by_statement;
    uint64_t instructions_rehearsed;
};

void roles_clear(struct load_roles *roles);
struct load_role *roles_at(struct load_roles *roles, uint32_t statement);
/* NULL if nothing is known of the statement. */
const struct load_role *roles_find(const struct load_roles *roles, uint32_t statement);
/* The role of the poll that the statement is, or whose first trips it makes; NULL if it is none. */
const struct load_role *roles_poll(const struct load_roles *roles, uint32_t statement);

struct role_observer *observe_roles(struct gpu *gpu, struct load_roles *roles);
/* For struct detection. */
void roles_try_poll(void *role_observer, const struct access_event *read, uint32_t written);

/* For a replay, at a read that conflicts with a later write. A poll that has found its flag set by an ordered
 * write was never tried. */
void roles_try_overtaken(struct load_roles *roles, struct gpu *gpu, const struct access_event *read);
