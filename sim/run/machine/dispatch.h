/* Hands a launch's workgroups to the WGPs, in order, as wave slots, registers and LDS allow. */
#pragma once

#include "sim/run/launch/launch.h"
#include "sim/run/machine/gpu.h"

enum { LDS_GRANULE = KIB };

struct occupancy {
    unsigned waves[SIMDS_PER_WGP];
    unsigned workgroups[MAX_CUS_PER_WGP]; /* In WGP mode, all count as the first CU's. */
    unsigned next_simd;
    uint64_t next_fetch; /* The instruction cache gets one wave going in a cycle. */
};

struct dispatcher {
    const struct prepared_launch *launch;
    struct code *code;

    uint32_t first, workgroups, started,
        ended;      /* It runs those from `first` up to `workgroups`. All four count from 0. */
    bool is_frugal; /* It starts a workgroup or a cluster only on an empty machine, which keeps the host's
                       caches warm. */

    /* A workgroup lives in one home: a WGP, or in CU mode a CU. */
    unsigned simds_per_home, workgroups_per_home, waves_per_simd;
    struct occupancy *occupancy; /* By WGP. */
    uint64_t *engine_free_from;  /* By shader engine. */
};

/*  False, with a problem, if no workgroup fits. */
bool dispatcher_init(struct dispatcher *dispatcher, const struct prepared_launch *launch, struct code *code,
                     struct problems *problems);
void dispatcher_clear(struct dispatcher *dispatcher);

static inline void dispatcher_narrow(struct dispatcher *dispatcher, uint32_t first, uint32_t end)
{
    dispatcher->first = dispatcher->started = dispatcher->ended = first;
    dispatcher->workgroups = end;
}

/* Fills the machine, unless that is untimed and holds nothing back: then it begins by being frugal. */
void dispatcher_start(struct dispatcher *dispatcher, struct gpu *gpu);
/* Stops being frugal. */
void dispatcher_fill(struct dispatcher *dispatcher, struct gpu *gpu);

/* Frees what a wave that has ended held, and with its workgroup's last wave, the workgroup. Starts what then
 * fits. */
void dispatcher_retire(struct dispatcher *dispatcher, struct gpu *gpu, struct gpu_wave *wave);
