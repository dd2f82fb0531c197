/* The signals, and the waits on its counter, that an operation has outlasted at the least. In a ring of
 * buffers it does harm only after so many, which the path to a fault must then pass too. */
#pragma once

#include "sim/check/inspection.h"

struct milestones {
    uint8_t signals, waits;
};

/* Fewer than were passed is still true, and keeps the search small. */
enum { MOST_MILESTONES = 12 };

/* Those that one statement is. */
static inline struct milestones milestones_of(struct inspection *inspection,
                                              const struct instruction *instruction, enum stream stream)
{
    enum action action = instruction->opcode->action;
    return (struct milestones){
        action == ACTION_BARRIER || action == ACTION_BARRIER_SIGNAL,
        action == ACTION_WAIT &&
            (effects_for(inspection, instruction)->waited >> inspection->rules.streams[stream].counter & 1)};
}

static inline struct milestones milestones_add(struct milestones a, struct milestones b)
{
    return (struct milestones){MIN(a.signals + b.signals, MOST_MILESTONES),
                               MIN(a.waits + b.waits, MOST_MILESTONES)};
}

static inline struct milestones milestones_least(struct milestones a, struct milestones b)
{
    return (struct milestones){MIN(a.signals, b.signals), MIN(a.waits, b.waits)};
}

static inline bool milestones_within(struct milestones a, struct milestones b)
{
    return a.signals <= b.signals && a.waits <= b.waits;
}
