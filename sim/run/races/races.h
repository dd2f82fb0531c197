/* The search for races and stale reads in one execution. It has two parts. The detector finds every conflict,
 * by exact happens-before. Apart from it, intent/ tells the conflicts that are faults from those that are
 * meant. */
#pragma once

#include "sim/run/observers/log.h"
#include "sim/run/races/detector.h"
#include "sim/run/races/intent/verdicts.h"

/* Runs the same execution again, on a machine of its own to which `attach` adds observers. */
struct replayer {
    void (*replay)(void *context, void (*attach)(struct gpu *gpu, void *data), void *data);
    void *context;
};

struct race_search {
    struct race_evidence evidence;
    struct detection detection;
    GArray
        *endless_polls; /* Statements that a wave is proven to poll with for ever. The caller may add them. */
};

/* Attaches observers, which borrow the search. If the caller `may_start_again`, a shortcut that fails stops
 * the machine. */
void races_begin(struct race_search *search, struct gpu *gpu, const struct prepared_launch *launch,
                 struct code *code, bool may_start_again, struct run_log *log);

/* Whether that has happened. If so, it frees what the search holds, and the code knows better next time. */
bool races_abandon(struct race_search *search);
/* Reports, and frees what the search holds. What only a conflict makes worth knowing is learnt from replays.
 */
void races_conclude(struct race_search *search, struct replayer replayer, struct run_log *log);
