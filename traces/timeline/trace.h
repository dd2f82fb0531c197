/* A trace: what some waves did and when. It owns all its text, so it can be stored and shown with no program.
 * Engines make one through recorder.h; chrome.h stores and loads it. Every interval excludes its end. */
#pragma once

#include "isa/waits.h"
#include "traces/finding.h"

#define TRACE_NONE UINT32_MAX
/* Later than any time in a trace. Times below it are exact in a double, and so in JSON. */
#define TRACE_FOREVER (UINT64_C(1) << 48)

/* A witness has only an order: each of its instructions and steps takes one tick. */
enum trace_unit { TRACE_CYCLES, TRACE_STEPS };

/* What a wave is doing. The values below COUNTER_COUNT are an enum counter: it is stalled on that one. */
enum activity {
    STALL_BARRIER = COUNTER_COUNT,
    STALL_DEPENDENCY, /* On an ALU result. */
    STALL_BUSY,       /* On a unit or an issue slot that is taken. */
    STALL_OTHER,      /* A branch's refetch, s_sleep, s_nop. */
    ACTIVITY_ISSUE,   /* Not stalled. */
    ACTIVITY_COUNT,
};

/* Where a memory operation is. */
enum trace_level {
    TRACE_QUEUED, /* Not yet at a level, or served and held back so as to complete in order. */
    TRACE_LDS,
    TRACE_SCALAR_CACHE,
    TRACE_GL0,
    TRACE_GL1,
    TRACE_GL2,
    TRACE_MALL,
    TRACE_MEMORY,
    TRACE_LEVEL_COUNT,
};

enum trace_outcome { TRACE_PASS, TRACE_HIT, TRACE_MISS, TRACE_STALE_HIT, TRACE_OUTCOME_COUNT };

struct trace_slice {
    uint64_t start, end;
    uint32_t statement;
    uint8_t activity; /* enum activity */
    /* It stands for all of its activity in a stretch of time, and its statement is one that was drawn in
     * proportion to its part in that. A stretch has a slice for each activity, from the highest down. */
    bool is_summary;
};

/* It lasts until the next stage starts or the operation ends. */
struct trace_stage {
    uint64_t start;
    uint8_t level;   /* enum trace_level */
    uint8_t outcome; /* enum trace_outcome */
};

/* An operation adds `weight` to a counter from its start until `end`. */
struct trace_count {
    uint64_t end;
    uint8_t counter; /* enum counter */
    uint8_t weight;
};

enum { TRACE_MAX_STAGES = 8, TRACE_MAX_COUNTS = 4, TRACE_MAX_LANES = 256 };

struct trace_operation {
    uint64_t start, end;
    uint32_t statement;
    uint8_t stage_count, count_count;
    uint8_t lane; /* Operations in one lane do not overlap. Engines need not set it. */
    struct trace_stage stages[TRACE_MAX_STAGES];
    struct trace_count counts[TRACE_MAX_COUNTS];
};

/* One counter's part in a wait. */
struct trace_wait {
    uint64_t start, end; /* It ends when the counter is down to the threshold. */
    uint32_t statement;
    uint32_t released_by; /* An index into the wave's operations; TRACE_NONE if it did not have to wait. */
    uint8_t counter;      /* enum counter */
    uint8_t threshold;
    uint16_t value; /* The engine's own count at `start`. */
};

/* A counter holds `value` until its next sample, and 0 before its first. */
struct trace_sample {
    uint64_t time;
    uint32_t value;
};

/* A wave's passage through a barrier. Waves of one workgroup meet in those of equal `number`. */
struct trace_barrier {
    uint64_t signal, leave; /* `leave` is TRACE_FOREVER if the wave never got past its wait. */
    uint32_t number;
};

/* A step of a witness, in words. */
struct trace_note {
    uint64_t time;
    const char *text;
    uint32_t statement; /* Or TRACE_NONE. */
    bool is_weak;       /* It is the step that makes the outcome possible. */
};

#define TRACE_HOST TRACE_NONE

struct trace_placement {
    uint32_t number; /* Unique in a run: waves count from 0 in order of launch. */
    uint32_t workgroup;
    uint32_t cu; /* Counted over the whole GPU; TRACE_HOST for a CPU thread. */
    uint32_t simd;
};

/* Each array is in order of time. */
struct trace_wave {
    struct trace_placement placement;
    const char *name;
    unsigned lane_count;
    GArray *slices;                 /* struct trace_slice, which do not overlap */
    GArray *operations;             /* struct trace_operation */
    GArray *waits;                  /* struct trace_wait */
    GArray *barriers;               /* struct trace_barrier */
    GArray *notes;                  /* struct trace_note */
    GArray *samples[COUNTER_COUNT]; /* struct trace_sample; NULL for a counter that the wave never uses */
};

/* A piece of work in a row or, in a gauge, a time for which it has one value. */
struct trace_bar {
    uint64_t start, end;
    const char *name; /* NULL in a gauge. */
    double value;
    bool is_recorded; /* It is the launch whose waves the trace holds. */
};

/* Something other than a wave, over time: how busy a unit is, or what a stream does. */
struct trace_row {
    const char *group, *name;
    const char *unit; /* "% busy" */
    double peak;      /* 0 unless it is a gauge. */
    GArray *bars;     /* struct trace_bar, in order of time, which do not overlap */
};

enum source_role {
    SOURCE_ASSEMBLY,
    SOURCE_LISTING,    /* Of code that has no text. An instruction's line starts with its offset and a tab. */
    SOURCE_HIGH_LEVEL, /* What the code was compiled from. */
    SOURCE_ROLE_COUNT,
};

struct trace_source {
    const char *path;
    enum source_role role;
    GString *text; /* The bytes as they were, which need not be UTF-8. */
    GArray *lines; /* struct span */
};

enum trace_kind { TRACE_SCALAR, TRACE_VECTOR, TRACE_ACCESS, TRACE_WAIT, TRACE_CONTROL, TRACE_KIND_COUNT };

struct trace_statement {
    const char *text;
    const char *scope;     /* "SCOPE_DEV"; NULL for an instruction that has none. */
    const char *origin;    /* "kernel.cl:12"; NULL if it is not known. */
    uint32_t source, line; /* An index into the sources, and a line of it, from 1. */
    uint32_t origin_source,
        origin_line; /* Likewise for `origin`; the line is 0 if the trace lacks that file. */
    uint8_t kind;    /* enum trace_kind */
};

/* One execution of a statement. */
struct trace_point {
    uint32_t wave;      /* Its number, as it may not have been recorded; TRACE_NONE if it is not known. */
    uint32_t statement; /* TRACE_NONE where there is no such point. */
    uint64_t time;      /* TRACE_FOREVER if it is not known. */
};

struct trace_finding {
    const char *rule, *message;
    enum severity severity;
    GPtrArray *notes; /* char * */
    struct trace_point use, cause;
    struct trace_point site; /* Where it is reported, if that is neither: a barrier between them, say. */
};

struct trace {
    const char *title, *subtitle;
    const char *bound; /* A sentence on what bounds the kernel, or NULL. */
    enum trace_unit unit;
    uint64_t start, end;               /* What was recorded. */
    uint64_t detail_start, detail_end; /* Outside these, waves have only summaries. */
    uint64_t run_end;                  /* The whole run, */
    uint32_t run_waves;                /* and all of its waves. */
    bool is_cut_short;                 /* The recording stopped at its limit of events. */
    const char *counter_names[COUNTER_COUNT];

    GArray *sources;    /* struct trace_source */
    GArray *statements; /* struct trace_statement */
    GPtrArray *waves;   /* struct trace_wave, by number */
    GArray *rows;       /* struct trace_row; those of a group follow each other */
    GArray *findings;   /* struct trace_finding: the gravest first, then by time */
    GStringChunk *strings;
};

struct trace *trace_new(void);
void trace_free(struct trace *trace);

/* Element `index` of one of the arrays above, as in TRACE_AT(wave->slices, slice, 0)->start. */
#define TRACE_AT(array, type, index) (&g_array_index((array), struct trace_##type, (index)))

/* How many elements of an array have `member`, a time by which they are in order, at or before `time`. */
#define TRACE_COUNT_UNTIL(array, type, member, time) \
    trace_count_until((array), sizeof(struct trace_##type), offsetof(struct trace_##type, member), (time))
unsigned trace_count_until(const GArray *array, size_t element_size, size_t member, uint64_t time);

/* For sorting elements that begin with their time, as all of a wave's do. */
int trace_compare_times(const void *a, const void *b);

/* The index of the wave with this number; TRACE_NONE if it was not recorded. */
uint32_t trace_find_wave(const struct trace *trace, uint32_t number);
/* Whether the point lies on a recorded wave, within the time that is recorded in detail. */
bool trace_has_point(const struct trace *trace, struct trace_point point);
unsigned trace_counter_at(const struct trace_wave *wave, enum counter counter, uint64_t time);

static inline bool trace_has_summaries(const struct trace *trace)
{
    return trace->detail_start > trace->start || trace->detail_end < trace->end;
}

uint64_t trace_stage_end(const struct trace_operation *operation, unsigned stage);

/* "LOADcnt", "barrier"; NULL for a counter that the target lacks. */
const char *trace_activity_name(const struct trace *trace, unsigned activity);
extern const char *const trace_unit_names[2];
extern const char *const trace_role_names[SOURCE_ROLE_COUNT];
extern const char *const trace_level_names[TRACE_LEVEL_COUNT];
extern const char *const trace_outcome_names[TRACE_OUTCOME_COUNT];
extern const char *const trace_kind_names[TRACE_KIND_COUNT];

/* For the recorder and the reader. */

/* A printable copy that lives as long as the trace. */
const char *trace_keep(struct trace *trace, struct span text);
struct trace_wave *trace_add_wave(struct trace *trace, struct trace_placement placement, const char *name);
/* Returns its index. Append to its text. */
uint32_t trace_add_source(struct trace *trace, const char *path, enum source_role role);
/* Returns its `bars`, to append to. */
GArray *trace_add_row(struct trace *trace, const char *group, const char *name, const char *unit,
                      double peak);
void trace_add_sample(struct trace_wave *wave, enum counter counter, struct trace_sample sample);
/* Stages come in order of time, and those past TRACE_MAX_STAGES are left out. Both extend the operation. */
void trace_operation_stage(struct trace_operation *operation, enum trace_level level,
                           enum trace_outcome outcome, uint64_t start);
void trace_operation_count(struct trace_operation *operation, enum counter counter, unsigned weight,
                           uint64_t end);
