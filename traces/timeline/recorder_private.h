/* What the recorder's two halves share: recorder.c takes the events, violations.c places the findings. */
#pragma once

#include "traces/timeline/coarse.h"
#include "traces/timeline/selection.h"

struct track {
    struct recorder *recorder;
    struct traced_code *code;
    struct trace_wave *wave; /* NULL until the wave is admitted to the trace. */
    struct trace_placement placement;
    const char *name;
    uint32_t index; /* Among the recorder's tracks. */
    uint32_t rank;  /* Among the waves of its workgroup. */
    uint32_t barriers_signalled;
    struct coarse_track coarse;
};

struct recorder {
    struct trace *trace;
    struct trace_selection selection;  /* Of the detail, with the defaults filled in. */
    uint64_t start, end;               /* Of the whole recording. */
    bool summarises;                   /* At the limit of events, as opposed to stopping. */
    uint32_t first_later, later_count; /* The workgroups that start when others have ended. */
    uint64_t events;
    uint32_t last_workgroup, last_rank; /* Of the wave that was last added. */
    GPtrArray *tracks;
    GPtrArray *codes;       /* struct traced_code, one for each program */
    GArray *violations;     /* Private to violations.c */
    GHashTable *pairs_seen; /* Likewise. */
};

/* Adds the findings to the trace, whose slices must be complete, and releases the violations. */
void recorder_place_findings(struct recorder *recorder, const GPtrArray *findings);
