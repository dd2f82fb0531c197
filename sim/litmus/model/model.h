/* The abstract machine of docs/memory-model.md, set up for one test.
 *
 * A state is a vector of numbers: one for each thread, then one for each location. Each names an interned
 * part, so a step copies and hashes only the parts that it changes. The model has a current state:
 * model_load sets it, the `edit` functions change it, and step.c lets the threads run on and packs it. */
#pragma once

#include "sim/litmus/model/control.h"
#include "sim/litmus/model/line.h"
#include "sim/litmus/options.h"

enum { MAX_REQUESTS = 250, MAX_STATE_WORDS = LITMUS_MAX_THREADS + LITMUS_MAX_LOCATIONS };

struct thread_state {
    uint32_t node;
    uint16_t count;
    uint8_t signals;           /* For barriers that have not completed. */
    uint8_t releases;          /* Completed barriers that it has not waited for. */
    struct request requests[]; /* Oldest first. */
};

static inline size_t thread_state_size(unsigned requests)
{
    return sizeof(struct thread_state) + requests * sizeof(struct request);
}

/* Sets of locations that something may touch. Two steps commute unless their footprints conflict. */
struct location_use {
    uint64_t reads, writes;
    uint64_t cached; /* Their stale lines in the workgroup's caches. */
    uint64_t queues; /* Their queues in the CU: it joins or inspects them. */
};

/* What a thread may do from some statement on. */
struct future {
    struct location_use footprint;
    uint64_t reads_from[CACHE_GL2]; /* By enum cache_level: the locations whose stale lines it may read. */
    bool invalidates_first; /* From just this statement, it empties GL0 and GL1 before it can read from them.
                             */
};

/* Why a step has no successor. */
enum obstacle_kind {
    OBSTACLE_NONE,
    OBSTACLE_NEW_SITE, /* An access went where the futures did not expect. Replan, and start again. */
    OBSTACLE_STRAY,
    OBSTACLE_UNDECIDED,
};

struct obstacle {
    enum obstacle_kind kind;
    uint32_t thread, statement;
    const char *why; /* Follows the thread's name. It lives as long as the model. */
};

/* For witnesses: what threads do by themselves. */
enum happening_kind { HAPPENING_ISSUE, HAPPENING_PASS, HAPPENING_RETIRE };

struct happening {
    enum happening_kind kind;
    uint32_t thread;
    const struct thread_event *event; /* What it issued or passed. */
    unsigned request;                 /* The index that the retired request had. */
};

struct model {
    const struct litmus_test *test;
    unsigned switches, reductions;
    unsigned state_words, slot_count;
    bool has_loop;
    struct control *controls;
    uint32_t peers[LITMUS_MAX_THREADS]; /* The threads of each one's workgroup. */

    /* The plan, which follows from where the sites have been seen to go. */
    struct future *futures[LITMUS_MAX_THREADS]; /* By statement. */
    uint64_t cached_by[LITMUS_MAX_THREADS];     /* By workgroup: what it may read from a cache. */
    uint64_t incoherent;                        /* Locations for which GL2 and memory may differ. */
    uint64_t fine;                              /* Those of them that SCOPE_SYS reaches memory for. */

    struct intern_table thread_states, lines;

    uint32_t state[MAX_STATE_WORDS];
    uint32_t edited_threads, unsettled_threads;
    uint64_t edited_lines;
    unsigned eager_events; /* Taken in this step. */
    struct thread_state *thread_drafts[LITMUS_MAX_THREADS];
    struct line_state *line_drafts;
    uint32_t drafted[LITMUS_MAX_LOCATIONS]; /* Which line each draft holds, if it is not edited. */

    struct obstacle obstacle;
    uint64_t value_read, value_written; /* By the last step. A flush reads the set of dirty locations. */
    GArray *happenings;                 /* struct happening; NULL unless somebody wants them. */
};

struct model *model_new(const struct litmus_test *test, const struct litmus_options *options);
void model_free(struct model *model);
size_t model_bytes(const struct model *model);

void model_load(struct model *model, const uint32_t *state);

struct thread_state *model_edit_thread(struct model *model, unsigned thread);
struct line_state *model_edit_line(struct model *model, unsigned location);
const struct line_state *model_line(struct model *model, unsigned location);

static inline const struct thread_state *model_thread(const struct model *model, unsigned thread)
{
    return model->edited_threads >> thread & 1 ? model->thread_drafts[thread]
                                               : model->thread_states.entries[model->state[thread]];
}

/* A host thread performs each access before it looks at the next instruction. */
static inline bool model_is_held(const struct model *model, unsigned thread)
{
    return model->test->threads[thread].is_host && model_thread(model, thread)->count;
}

/* Not for a thread that is held. */
static inline const struct thread_event *model_next_event(const struct model *model, unsigned thread)
{
    return control_event(&model->controls[thread], model_thread(model, thread)->node);
}

/* Its requests may still be outstanding. */
static inline bool model_has_ended(const struct model *model, unsigned thread)
{
    return control_statement(&model->controls[thread], model_thread(model, thread)->node) ==
           model->test->threads[thread].program->statement_count;
}

/* The first obstacle of a step is the one that is kept. */
void model_obstruct(struct model *model, struct obstacle obstacle);

/* Whether every thread has ended and every request is done. */
bool model_is_final(const struct model *model);
/* Gives the values of the observables in a final state, and returns what litmus_filter does. */
bool model_observe(struct model *model, uint64_t *values);
/* The workgroups that may write a location in LDS, a bit for each. */
uint32_t model_lds_writers(const struct model *model, unsigned location);
