/* The figures that describe a GPU: presets, and machine files that override them. docs/timing.md says which
 * are measured and which are guessed. */
#pragma once

#include "base/problem.h"
#include "isa/allocation.h"
#include "isa/target.h"
#include "sim/memory_system.h"

enum { SIMDS_PER_WGP = 4 };
enum { KIB = 1 << 10, MIB = 1 << 20, GIB = 1 << 30 };
enum { MAX_WORKGROUP_LDS = 64 * KIB };

static inline uint32_t target_workgroup_lds(const struct target *target)
{
    return target->family == FAMILY_GFX125X ? MAX_WORKGROUP_LDS_OF_ANY : MAX_WORKGROUP_LDS;
}

enum { MACHINE_FORMAT_VERSION = 1, MAX_LATENCY = 100000, MAX_ISSUE = 256 };
enum { MAX_LDS_BANKS = 64, MAX_VGPR_BANKS = 16 };

/* X(name, least, most, RX 9070 XT, RX 9060 XT). Times are in cycles; a cache's latency runs from a load's
 * issue to the end of its wait. Machine files use these names, so they must stay. */
#define MACHINE_FIGURE_LIST(X)                                   \
    X(shader_engines, 1, 16, 4, 2)                               \
    X(arrays_per_engine, 1, 4, 2, 2)                             \
    X(wgps_per_array, 1, 16, 4, 4)                               \
    X(clock_mhz, 1, 100000, 2970, 3130)                          \
    X(waves_per_simd, 1, 32, 16, 16)                             \
    X(vgprs_per_simd, 1, 65536, 1536, 1536)                      \
    X(vgpr_granule, 2, 256, 24, 24)                              \
    X(barriers_per_wgp, 1, 128, 32, 32)                          \
    X(dispatch_interval, 0, MAX_LATENCY, 1, 1)                   \
    X(first_fetch_latency, 0, MAX_LATENCY, 472, 472)             \
    X(launch_nanoseconds, 0, 1000000, 2530, 2530)                \
    X(salu_latency, 1, MAX_LATENCY, 1, 1)                        \
    X(salu_float_latency, 1, MAX_LATENCY, 4, 4)                  \
    X(salu_hazard_latency, 1, MAX_LATENCY, 9, 9)                 \
    X(salu_drain_latency, 1, MAX_LATENCY, 10, 10)                \
    X(valu_latency, 1, MAX_LATENCY, 5, 5)                        \
    X(valu_drain_latency, 1, MAX_LATENCY, 17, 17)                \
    X(wave64_simple_passes, 1, 2, 1, 1)                          \
    X(vgpr_banks, 0, MAX_VGPR_BANKS, 4, 4)                       \
    X(half_rate_issue, 1, MAX_ISSUE, 2, 2)                       \
    X(half_rate_latency, 1, MAX_LATENCY, 6, 6)                   \
    X(quarter_rate_issue, 1, MAX_ISSUE, 4, 4)                    \
    X(quarter_rate_latency, 1, MAX_LATENCY, 8, 8)                \
    X(transcendental_issue, 1, MAX_ISSUE, 4, 4)                  \
    X(transcendental_latency, 1, MAX_LATENCY, 10, 10)            \
    X(double_issue, 1, MAX_ISSUE, 32, 32)                        \
    X(double_latency, 1, MAX_LATENCY, 38, 38)                    \
    X(matrix_issue, 1, MAX_ISSUE, 16, 16)                        \
    X(matrix_8bit_issue, 1, MAX_ISSUE, 8, 8)                     \
    X(matrix_latency, 1, MAX_LATENCY, 20, 20)                    \
    X(matrix_queue_cycles, 0, 512, 70, 70)                       \
    X(branch_taken, 1, MAX_LATENCY, 9, 9)                        \
    X(branch_not_taken, 1, MAX_LATENCY, 3, 3)                    \
    X(control_after_memory, 1, MAX_LATENCY, 3, 3)                \
    X(control_after_store, 1, MAX_LATENCY, 8, 8)                 \
    X(source_read_latency, 1, MAX_LATENCY, 9, 9)                 \
    X(barrier_latency, 1, MAX_LATENCY, 15, 15)                   \
    X(lds_bytes, 0, 16 * MIB, 128 * KIB, 128 * KIB)              \
    X(lds_banks, 1, MAX_LDS_BANKS, 32, 32)                       \
    X(lds_load_latency, 1, MAX_LATENCY, 32, 32)                  \
    X(lds_store_latency, 1, MAX_LATENCY, 33, 33)                 \
    X(lds_extra_word_latency, 0, MAX_LATENCY, 3, 3)              \
    X(lds_overhead_percent, 0, 400, 50, 50)                      \
    X(scalar_cache_bytes, 4 * KIB, GIB, 16 * KIB, 16 * KIB)      \
    X(scalar_cache_line_bytes, 16, 1024, 64, 64)                 \
    X(scalar_cache_latency, 1, MAX_LATENCY, 40, 40)              \
    X(gl0_bytes, 4 * KIB, GIB, 32 * KIB, 32 * KIB)               \
    X(gl0_line_bytes, 16, 1024, 128, 128)                        \
    X(gl0_latency, 1, MAX_LATENCY, 74, 74)                       \
    X(gl0_bytes_per_cycle, 1, 65536, 128, 128)                   \
    X(gl0_lines_per_cycle, 1, 1024, 8, 8)                        \
    X(gl1_bytes, 0, GIB, 0, 0) /* With none, GL1 is a buffer. */ \
    X(gl1_latency, 1, MAX_LATENCY, 110, 110)                     \
    X(gl1_bytes_per_cycle, 1, 65536, 512, 512)                   \
    X(gl2_bytes, 4 * KIB, GIB, 8 * MIB, 4 * MIB)                 \
    X(gl2_line_bytes, 16, 1024, 256, 256)                        \
    X(gl2_latency, 1, MAX_LATENCY, 232, 232)                     \
    X(gl2_bytes_per_cycle, 1, 65536, 2048, 1024)                 \
    X(store_latency, 1, MAX_LATENCY, 335, 335)                   \
    X(atomic_interval, 0, MAX_ISSUE, 2, 2)                       \
    X(invalidate_latency, 1, MAX_LATENCY, 20, 20)                \
    X(mall_bytes, 0, GIB, 64 * MIB, 32 * MIB)                    \
    X(mall_latency, 1, MAX_LATENCY, 472, 472)                    \
    X(mall_bytes_per_cycle, 1, 65536, 505, 253)                  \
    X(memory_latency, 1, MAX_LATENCY, 730, 730)                  \
    X(memory_gigabytes_per_second, 1, 100000, 640, 320)

struct machine {
    char name[64];
    const struct memory_system *system;
#define X(figure, least, most, large, small) uint32_t figure;
    MACHINE_FIGURE_LIST(X)
#undef X
};

static inline bool machine_can_run(const struct target *target)
{
    return target_is_gfx12(target);
}

/* The preset that has this target. */
struct machine machine_for_target(const struct target *target);
/* `name` is a preset's, or else a machine file's path. A file changes the figures that it names, in the
 * preset that it names or else in `*machine`. */
bool machine_load(const char *name, struct machine *machine, struct problems *problems);
bool machine_parse(const char *path, GBytes *bytes, struct machine *machine, struct problems *problems);
/* A machine file with every figure. The caller frees it. */
char *machine_to_json(const struct machine *machine);

/* No timing at all is published for it. */
static inline bool machine_is_guessed(const struct machine *machine)
{
    return machine->system->generation == GENERATION_GFX125X;
}

static inline unsigned machine_cus_per_wgp(const struct machine *machine)
{
    return machine->system->cus_per_wgp;
}

static inline unsigned machine_simds_per_cu(const struct machine *machine)
{
    return SIMDS_PER_WGP / machine_cus_per_wgp(machine);
}

static inline unsigned machine_arrays(const struct machine *machine)
{
    return machine->shader_engines * machine->arrays_per_engine;
}

static inline unsigned machine_wgps(const struct machine *machine)
{
    return machine_arrays(machine) * machine->wgps_per_array;
}
