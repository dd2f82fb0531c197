/* Judges each access to LDS or global memory against the earlier ones to its bytes, by what was waited for
 * and never by timing. It takes the weakest placement: every workgroup has a GL1 of its own that is a cache,
 * and in WGP mode any two waves may be on different CUs. */
#pragma once

#include "sim/run/races/conflicts.h"
#include "sim/run/races/quiet_reads.h"
#include "sim/run/races/shadow.h"

enum { MAX_FLAG_BYTES = 8 };

struct detector {
    const struct memory_system *system;
    unsigned waves_per_workgroup;
    bool wgp_mode;
    /* Whether the program has a device-scope load or invalidate, without which no workgroup can take data
     * from another. */
    bool reads_across_workgroups;
    struct history_keeper lds_histories, global_histories;
    struct conflicts conflicts;
};

void detector_init(struct detector *detector, const struct program *program, unsigned waves_per_workgroup,
                   bool wgp_mode);
/* Its shadows must have been cleared. */
void detector_clear(struct detector *detector);

/* One access's part in one address space. */
struct observed_access {
    struct wave_order *order; /* Its latest tick is the access's. */
    struct shadow *shadow;
    struct quiet_reads *quiet; /* For LDS. */
    enum space space;
    uint32_t statement;
    uint64_t cycle;
    const struct access_form *form;
    const struct access *access; /* May be NULL for a load. */
    unsigned size;
    const struct access_footprint *footprint;
};

/* What is left to do when the access is performed, since only then is it clear which write a read sees. */
struct handover {
    struct release *release; /* What a write publishes, or NULL. */
    bool extends;            /* An atomic also passes on what the word published before. */
    bool acquires;
    struct expectation expectation; /* All but its release. */

    /* A read conflicts with a write, which is harmless if the read is a poll. */
    bool may_be_poll;
    uint32_t value_written;
};

/* Call it when the access issues. */
struct handover detector_issue(struct detector *detector, const struct observed_access *access);
/* Releases what the handover holds. */
void detector_perform(struct handover *handover, struct wave_order *order, struct shadow *shadow,
                      const struct access_footprint *footprint);
