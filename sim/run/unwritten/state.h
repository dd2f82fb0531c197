/* What the observer of unwritten values keeps, for its own files. */
#pragma once

#include "sim/run/unwritten/memories.h"
#include "sim/run/unwritten/reports.h"
#include "sim/run/unwritten/trials.h"

/* See choices.h. */
struct unwritten_choice {
    uint64_t lanes; /* 0 outside one. */
    uint32_t start, end;
    struct unwritten_origin origin;
};

struct wave_notes {
    struct unwritten_choice choice;
    struct unwritten_registers registers;
    struct unwritten_scratch scratch;
    struct unwritten_lds lds; /* A workgroup's first wave keeps it. */
    uint32_t freed_by;        /* The statement that gave its VGPRs back, or NO_STATEMENT. */
};

struct unwritten_observer {
    struct observer observer;
    struct unwritten_reports reports;
    struct register_set unset; /* At launch. */
    unsigned vgprs;            /* That a wave has. */
    struct wave spare;
    /* The unwritten bits of what a wave is about to store, with the tick that the access will have. */
    const struct gpu_wave *storing;
    uint32_t storing_tick;
    struct unwritten_data stored;
    struct moved_registers stored_from; /* If there are any, their rows stand for those bits. */
};

static inline struct wave_notes *notes_of(const struct unwritten_observer *self, const struct gpu_wave *wave)
{
    return wave->notes[self->observer.slot];
}

/* Whether the instruction reads a bit that holds nothing, in these lanes. If so, the subject gets its origin.
 */
bool subject_reads_unwritten(struct trial_subject *subject, uint64_t lanes);
void subject_define_results(const struct trial_subject *subject, uint64_t lanes);
