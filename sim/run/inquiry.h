/* What a launch finds out as it runs: violations, and what each wait costs. A litmus run has no inquiry, and
 * the functions that take the machine then only stop it where they would have. Private to sim/run. */
#pragma once

#include "sim/run/liveness/loops.h"
#include "sim/run/liveness/spins.h"
#include "sim/run/machine/gpu.h"
#include "sim/run/observers/boards.h"
#include "sim/run/races/polls.h"

struct inquiry {
    struct code *code;
    struct recorder *recorder;
    GPtrArray *findings;

    struct detector detector;
    struct shadow shadow; /* Of global memory. */
    struct polls polls;
    struct spins spins;
    struct loop_watch loops;
    uint32_t workgroups_unstarted; /* When the run ended. */

    struct boards boards;
    GArray *hazards;          /* struct hazard, each pair of statements once */
    GHashTable *hazards_seen; /* Those pairs. */
    GHashTable *faults_seen;  /* The memories that have been overrun. */
    GHashTable *early_flags;  /* Findings of publications.c, by statement. */
    struct wait_tally {
        struct wait_cost cost;
        uint64_t longest;
    } *waits; /* By statement. */
};

/* The recorder may be NULL. */
void inquiry_init(struct inquiry *inquiry, struct code *code, unsigned waves_per_workgroup, bool wgp_mode,
                  struct recorder *recorder);
void inquiry_clear(struct inquiry *inquiry);
/* Begins to follow a workgroup whose waves have been started. */
void inquiry_admit(struct inquiry *inquiry, struct workgroup *group, unsigned clock_depth);
/* Call it every so often. Lets go of what no wave needs any more. */
void inquiry_tidy(struct gpu *gpu);
/* Completes `findings`, once the machine has finished or stopped. */
void inquiry_conclude(struct gpu *gpu);

/* The hazards from `first` on are new, and met by this wave. Drops those that are known. */
void inquiry_hazards(struct inquiry *inquiry, const struct gpu_wave *wave, unsigned first);

/* The wave's statement has waited for `cycles`. `held_by` may be NO_STATEMENT. */
static inline void inquiry_wait(struct inquiry *inquiry, const struct gpu_wave *wave, uint64_t cycles,
                                unsigned reason, uint32_t held_by)
{
    struct wait_tally *tally = &inquiry->waits[wave->statement];
    if (tally->cost.executions++ == 0 || cycles > tally->longest) {
        tally->longest = cycles;
        tally->cost.reason = reason;
        tally->cost.held_by = cycles ? held_by : NO_STATEMENT;
    }
    tally->cost.cycles += cycles;
}

/* The wave's statement reads from LDS or global memory, and this is the first of its addresses. */
static inline void inquiry_note_load(struct inquiry *inquiry, struct gpu_wave *wave, enum space space,
                                     uint64_t address)
{
    if (wave->last_address == address && wave->last_space == space && wave->last_load != NO_STATEMENT &&
        wave->last_load != wave->statement)
        inquiry->detector.conflicts.reread_by[wave->last_load] = wave->statement + 1;
    wave->last_load = wave->statement;
    wave->last_address = address;
    wave->last_space = space;
}

/* Adds a finding that the wave has met just now. */
void inquiry_add(struct inquiry *inquiry, const struct gpu_wave *wave, struct finding *finding);

/* Each of these stops the machine at the wave's statement. */
void gpu_stop_at_outcome(struct gpu *gpu, const struct gpu_wave *wave, struct step step);
/* `what` is "the address", say. */
void gpu_stop_at_unknown(struct gpu *gpu, const struct gpu_wave *wave, const char *what, uint32_t origin);
G_GNUC_PRINTF(3, 4)
void gpu_stop_undecided(struct gpu *gpu, const struct gpu_wave *wave, const char *format, ...);

/* Any wave that has not ended, a running one if there is one. */
const struct gpu_wave *gpu_some_wave(const struct gpu *gpu);
