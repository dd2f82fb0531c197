#include "sim/run/resources.h"

const char *resource_name(enum resource resource)
{
    static const char *const names[RESOURCE_COUNT] = {
        [RESOURCE_DISPATCHER] = "dispatcher",
        [RESOURCE_SALU] = "scalar ALU",
        [RESOURCE_VALU] = "vector ALU",
        [RESOURCE_MATRIX] = "matrix unit",
        [RESOURCE_TRANSCENDENTAL] = "transcendental unit",
        [RESOURCE_LDS] = "LDS",
        [RESOURCE_ATOMICS] = "atomic units",
        [RESOURCE_GL0] = "GL0",
        [RESOURCE_GL1] = "GL1",
        [RESOURCE_GL2] = "GL2",
        [RESOURCE_MALL] = "MALL",
        [RESOURCE_MEMORY] = "memory",
    };
    return names[resource];
}

double resource_peak(const struct machine *machine, enum resource resource)
{
    double cus = machine_wgps(machine) * machine_cus_per_wgp(machine);
    switch (resource) {
    case RESOURCE_DISPATCHER:
        return machine->shader_engines;
    case RESOURCE_LDS:
        return cus;
    case RESOURCE_ATOMICS:
        return CHANNEL_COUNT;
    case RESOURCE_GL0:
        return cus * machine->gl0_bytes_per_cycle;
    case RESOURCE_GL1:
        return (double)machine_arrays(machine) * machine->gl1_bytes_per_cycle;
    case RESOURCE_GL2:
        return machine->gl2_bytes_per_cycle;
    case RESOURCE_MALL:
        return machine->mall_bytes_per_cycle;
    case RESOURCE_MEMORY:
        return 1000.0 * machine->memory_gigabytes_per_second / machine->clock_mhz;
    default:
        return machine_wgps(machine) * SIMDS_PER_WGP;
    }
}

double resource_peak_for(const struct machine *machine, enum resource resource, unsigned wgps)
{
    bool is_in_wgp = (resource >= RESOURCE_SALU && resource <= RESOURCE_LDS) || resource == RESOURCE_GL0;
    return resource_peak(machine, resource) * (is_in_wgp ? (double)wgps / machine_wgps(machine) : 1);
}
