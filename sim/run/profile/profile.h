/* Where a timed run's cycles went.
 *
 * Cycles here are those of all waves together, and each is charged to one instruction: the one that was
 * issuing or stalled, except that a stall on a counter goes to the operation that it was for, and that time
 * in a queue is shared among the instructions that use what is queued for, by how much they use it. */
#pragma once

#include "sim/run/memory/caches/cache.h"
#include "sim/run/observers/costs.h"
#include "sim/run/profile/occupancy.h"
#include "traces/timeline/trace.h"

struct instruction_cost {
    uint32_t statement;
    uint64_t executions;
    double cycles;
    uint64_t issuing;
    uint64_t stalled;        /* Its own, for an ALU result, a barrier or a branch. */
    unsigned bank_stall;     /* For each execution. */
    struct access_tally use; /* With its demand on the ALUs too. */
};

/* Work that better addresses or registers would avoid. */
enum waste_kind {
    WASTE_UNCOALESCED,
    WASTE_LDS_BANKS,
    WASTE_ATOMICS,
    WASTE_VGPR_BANKS,
    WASTE_SCRATCH,
    WASTE_KINDS
};

struct waste {
    enum waste_kind kind;
    uint32_t statement;
    double cycles;
    double taken, needed; /* For each execution: lines, passes, turns or cycles. 0 for scratch memory. */
    double demand[RESOURCE_COUNT]; /* That is wasted. */
};

/* A wait that is stronger than it need be, and what became of a run in which it was not. */
struct slack_wait {
    uint32_t statement;
    char *enough;     /* The waits that would do, or "". */
    bool is_measured; /* It is not if it never held a wave. */
    int64_t saved;    /* Of the launch's cycles. */
    bool breaks;      /* That run had a finding more, or did not finish. */
};

struct profile {
    const struct program *program;
    struct machine machine;
    bool wave64;
    uint64_t cycles; /* The launch's. */
    uint64_t wave_cycles;
    struct launch_occupancy occupancy;
    uint64_t demand[RESOURCE_COUNT];
    uint64_t queued[RESOURCE_COUNT];
    uint64_t busiest_atomic_unit;    /* Its demand. */
    uint64_t stalls[ACTIVITY_ISSUE]; /* By enum counter and enum activity. */
    struct cache_use caches[TRACE_LEVEL_COUNT];
    uint64_t lds_accesses, lds_conflict_cycles;

    /* Each has the costliest first. */
    GArray *instructions; /* struct instruction_cost */
    GArray *wastes;       /* struct waste */
    GArray *waits;        /* struct wait_cost */
    GArray *slack;        /* struct slack_wait; NULL unless it was measured. */
};

/* An empty one. The program must outlive it. */
struct profile *profile_new(const struct dispatcher *dispatcher);
/* Call it when the machine has stopped, before the code is run again. observe_costs fills in `waits`. */
void profile_take(struct profile *profile, const struct gpu *gpu, const struct dispatcher *dispatcher);
void profile_free(struct profile *profile);

#define FOR_EACH_COST(cost, profile)                                                         \
    for (const struct instruction_cost *(cost) =                                             \
             (const struct instruction_cost *)(profile)->instructions->data;                 \
         (cost) && (cost) < (const struct instruction_cost *)(profile)->instructions->data + \
                                (profile)->instructions->len;                                \
         (cost)++)

static inline double part_of(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

/* Of what the whole GPU could have done in the time, from 0 to 1. */
double profile_busy(const struct profile *profile, enum resource resource);
double profile_waves_per_simd(const struct profile *profile);

/* What a wait is best put down to: the operation that it was for, or one that did much more to fill the queue
 * in which it mostly stood. `queue` is set in that case, and otherwise is RESOURCE_NONE. */
uint32_t profile_blame(const struct profile *profile, const struct wait_cost *wait, enum resource *queue);

struct source_cost {
    const char *file;
    uint32_t line;
    double cycles;
    uint64_t instructions;
};

/* A struct source_cost for each line of the user's source, the costliest first. */
GArray *profile_by_source(const struct profile *profile);
