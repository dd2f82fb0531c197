/* Hands a launch's workgroups to the WGPs, in order, as wave slots, registers and LDS allow. */
#pragma once

#include "sim/run/launch/launch.h"
#include "sim/run/machine/gpu.h"

struct occupancy {
    unsigned waves[SIMDS_PER_WGP];
    unsigned workgroups[MAX_CUS_PER_WGP]; /* In WGP mode, all count as the first CU's. */
    unsigned next_simd;
};

struct dispatcher {
    const struct prepared_launch *launch;
    struct code *code;

    uint32_t workgroups, started, ended;

    /* A workgroup lives in one home: a WGP, or in CU mode a CU. */
    unsigned simds_per_home, workgroups_per_home, waves_per_simd;
    struct occupancy *occupancy; /* By WGP. */
    uint64_t *engine_free_from;  /* By shader engine. */
};

/*  False, with a problem, if no workgroup fits. */
bool dispatcher_init(struct dispatcher *dispatcher, const struct prepared_launch *launch, struct code *code,
                     struct problems *problems);
void dispatcher_clear(struct dispatcher *dispatcher);

/* Fills the machine.   */
void dispatcher_start(struct dispatcher *dispatcher, struct gpu *gpu);
/* Frees what a wave that has ended held, and with its workgroup's last wave, the workgroup. Starts what then
 * fits. */
void dispatcher_retire(struct dispatcher *dispatcher, struct gpu *gpu, struct gpu_wave *wave);
