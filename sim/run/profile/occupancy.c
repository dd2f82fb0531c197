#include "sim/run/profile/occupancy.h"

#include "base/rounding.h"
#include "sim/run/machine/dispatch.h"

static unsigned workgroups_by_vgprs(const struct dispatcher *dispatcher)
{
    return dispatcher->waves_per_simd * dispatcher->simds_per_home / dispatcher->launch->waves_per_workgroup;
}

unsigned workgroups_per_wgp(const struct dispatcher *dispatcher)
{
    return MIN(workgroups_by_vgprs(dispatcher), dispatcher->workgroups_per_home) *
           (SIMDS_PER_WGP / dispatcher->simds_per_home);
}

struct launch_occupancy occupancy_of(const struct dispatcher *dispatcher)
{
    const struct machine *machine = dispatcher->code->machine;
    const struct prepared_launch *launch = dispatcher->launch;
    unsigned waves = launch->waves_per_workgroup, simds = dispatcher->simds_per_home,
             homes = SIMDS_PER_WGP / simds;
    unsigned by_slots = machine->waves_per_simd * simds / waves;
    unsigned workgroups = workgroups_per_wgp(dispatcher) / homes;
    unsigned resident = workgroups * homes * machine_wgps(machine);
    struct launch_occupancy occupancy = {
        .most = (double)MIN(resident, launch->workgroups) * waves / (machine_wgps(machine) * SIMDS_PER_WGP),
        .workgroups = MIN(resident, launch->workgroups),
        .wgps = MIN(launch->workgroups, machine_wgps(machine)),
    };
    uint32_t lds_for_more = machine->lds_bytes / homes / (workgroups + 1) / LDS_GRANULE * LDS_GRANULE;
    if (launch->workgroups < resident) {
        occupancy.limit = LIMITED_BY_GRID;
    } else if (workgroups == by_slots) {
        occupancy.limit =
            occupancy.most < machine->waves_per_simd ? LIMITED_BY_WORKGROUP_SIZE : LIMITED_BY_WAVE_SLOTS;
    } else if (workgroups == workgroups_by_vgprs(dispatcher)) {
        unsigned more_waves = divide_up((workgroups + UINT64_C(1)) * waves, simds);
        occupancy.limit = LIMITED_BY_VGPRS;
        occupancy.used = launch->vgprs;
        occupancy.enough = machine->vgprs_per_simd / more_waves / machine->vgpr_granule *
                           machine->vgpr_granule / (dispatcher->code->rules.wave64 ? 2 : 1);
    } else if (launch->layout.lds_allocated > lds_for_more) {
        occupancy.limit = LIMITED_BY_LDS;
        occupancy.used = launch->layout.lds_allocated;
        occupancy.enough = lds_for_more;
    } else {
        occupancy.limit = LIMITED_BY_BARRIERS;
    }
    return occupancy;
}
