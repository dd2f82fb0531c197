/* Words the findings about values that nothing has written, and about registers that a wave does not have. */
#pragma once

#include "sim/run/launch/launch.h"
#include "sim/run/observers/log.h"
#include "sim/run/unwritten/rows.h"

enum unwritten_use { USE_BRANCH, USE_ADDRESS, USE_STORE, USE_PART_OF_STORE, USE_UPDATE };

struct unwritten_reports {
    struct run_log *log;
    const struct prepared_launch *launch;
    GHashTable *by_origin; /* From 1 + a statement to the one finding that it is the cause of. */
    bool has_allocation_warning, has_allocation_error;
};

void reports_init(struct unwritten_reports *reports, struct run_log *log,
                  const struct prepared_launch *launch);
void reports_clear(struct unwritten_reports *reports);

/* These concern the wave's statement. `lanes` are those that it is true of, or 0 for the wave as a whole. */
void report_unwritten_use(struct unwritten_reports *reports, const struct gpu_wave *wave,
                          enum unwritten_use use, struct unwritten_origin origin, uint64_t lanes);
/* `freed_by` is the statement that gave the VGPRs back, or NO_STATEMENT. */
void report_unallocated(struct unwritten_reports *reports, const struct gpu_wave *wave, unsigned vgpr,
                        uint32_t freed_by);
void report_trap_write(struct unwritten_reports *reports, const struct gpu_wave *wave, unsigned reg);

/* A load that races with the store that it needs may also come before it. So while a race in LDS stands as an
 * error, this drops what was found about unwritten LDS. */
void unwritten_yield_to_races(GPtrArray *findings);
