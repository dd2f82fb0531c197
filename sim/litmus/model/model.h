/* The abstract machine of docs/memory-model.md, set up for one test.
 *
 * A state is a vector of numbers: one for each thread, then one for each location, then a kernel's data, and
 * last any named barriers. Each names an interned part, so a step copies and hashes only the parts that it
 * changes. The model has a current state: model_load sets it, the `edit` functions change it, and step.c lets
 * the threads run on and packs it.
 */
#pragma once

#include "sim/litmus/model/line.h"
#include "sim/litmus/options.h"
#include "sim/litmus/threads/control.h"
#include "traces/finding.h"

/* A kernel's data: the store of its global words, the writes that caches have missed, and each workgroup's
 * LDS. */
enum { DATA_GLOBAL, DATA_MISSED, DATA_LDS };

enum { MAX_STATE_WORDS = 2 * LITMUS_MAX_THREADS + LITMUS_MAX_LOCATIONS + DATA_LDS + 1 };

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

/* The index of one that the thread has in the location's queue. */
static inline unsigned request_of_rank(const struct thread_state *state, unsigned location, unsigned rank)
{
    const struct request *request = state->requests;
    while (request->location != location || !request_is_queued(request) || request->rank != rank)
        request++;
    return request - state->requests;
}

/* Why a step has no successor. From OBSTACLE_STRAY on, the program is at fault. */
enum obstacle_kind {
    OBSTACLE_NONE,
    OBSTACLE_UNDECIDED,
    OBSTACLE_STRAY,
    OBSTACLE_TRAP,
    OBSTACLE_PAIRING,
    OBSTACLE_UNWRITTEN,
    OBSTACLE_WRONG_RESULT, /* Its thread and statement are only the first. */
    OBSTACLE_RACE,
    OBSTACLE_NARROW_SCOPE,
    OBSTACLE_STALE_READ,
};

struct obstacle {
    enum obstacle_kind kind;
    uint32_t thread, statement;
    const char *why; /* Follows the thread's name. The last three kinds have none, but the rest of these. */
    uint64_t place;
    uint32_t other_thread, other_statement; /* Of the earlier access. A stale read may know neither. */
    enum cache_level level; /* That is stale; GL2 if the write has not left its shader engine. */
    enum scope needed;
};

/* For witnesses: what threads do by themselves. */
enum happening_kind {
    HAPPENING_COMPUTE,
    HAPPENING_ISSUE,
    HAPPENING_PASS,
    HAPPENING_RETIRE,
    HAPPENING_COPY_ON
};

struct happening {
    enum happening_kind kind;
    uint32_t thread;
    const struct thread_event *event; /* Of the first three kinds, */
    uint32_t node;                    /* and where that starts. */
    unsigned request;                 /* The index of the one that retired, or whose copy went on. */
};

/* What a model has in common with its forks. */
struct model_core {
    struct litmus_test test; /* A copy, in which waves are placed and a kernel gets its locations. */
    struct surroundings surroundings;
    struct intern_table thread_states, lines, missed_writes, barriers, futures;
    /* Under the lock of the surroundings. */
    struct intern_table remarks;      /* The words of obstacles. */
    struct intern_table racing_loads; /* For discards.h. */
    struct obstacle warning;    /* The first conflict that is excused only because it happens to work. */
    struct intern_table doubts; /* Places where stores conflicted, which is right only if they are flags. */
};

struct model {
    struct model_core *core;
    const struct litmus_test *test;
    const struct litmus_options *options;
    unsigned switches, reductions;
    bool is_kernel, has_loop, has_trap, holds_stores;
    bool doubts_stores; /* Such conflicts are faults at once, unless a poll has been seen. */
    uint32_t max_trips; /* 0 for no bound. */
    struct automaton *automata[LITMUS_MAX_THREADS];
    uint32_t starts[LITMUS_MAX_THREADS];
    /* Sets of threads, each with the thread itself: those of its workgroup, of its CU and of its shader
     * engine, and those that could take its place. */
    uint32_t peers[LITMUS_MAX_THREADS], neighbours[LITMUS_MAX_THREADS], mates[LITMUS_MAX_THREADS],
        twins[LITMUS_MAX_THREADS];
    bool has_twins;
    unsigned state_words, slot_count;
    uint64_t lds_homes;
    uint64_t incoherent; /* Locations for which GL2 and memory may differ. */
    uint64_t fine;       /* Those of them that SCOPE_SYS reaches memory for. */

    uint32_t state[MAX_STATE_WORDS];
    uint32_t edited_threads, unsettled_threads, resumed_threads;
    uint64_t edited_lines;
    unsigned eager_events; /* Taken in this step. */
    struct thread_state *thread_drafts[LITMUS_MAX_THREADS];
    struct line_state *line_drafts;
    uint32_t drafted[LITMUS_MAX_LOCATIONS]; /* Which line each draft holds, if it is not edited. */

    struct obstacle obstacle;
    uint64_t value_read, value_written; /* By the last step. A flush reads the set of dirty locations. */
    GArray *happenings;                 /* struct happening; NULL unless somebody wants them. */
};

void model_load(struct model *model, const uint32_t *state);

struct thread_state *model_edit_thread(struct model *model, unsigned thread);
struct line_state *model_edit_line(struct model *model, unsigned location);
const struct line_state *model_line(struct model *model, unsigned location);

static inline const struct thread_state *model_thread(const struct model *model, unsigned thread)
{
    return model->edited_threads >> thread & 1
               ? model->thread_drafts[thread]
               : intern_entry(&model->core->thread_states, model->state[thread]);
}

/* Quicker than model_line. */
static inline const struct line_head *model_head(const struct model *model, unsigned location)
{
    return model->edited_lines & LOCATION_BIT(location)
               ? &model->line_drafts[location].head
               : intern_entry(&model->core->lines, model->state[model->test->thread_count + location]);
}

static inline uint32_t *model_data(struct model *model)
{
    return &model->state[model->test->thread_count + model->test->location_count];
}

static inline const struct node_note *model_node(const struct model *model, unsigned thread)
{
    return node_note(model->automata[thread], model_thread(model, thread)->node);
}

/* A host thread performs each access before it looks at the next instruction, and a wave each request to a
 * barrier. */
static inline bool request_holds_at_once(const struct request *request)
{
    return request->path >= PATH_HOST;
}
static inline bool model_is_held(const struct model *model, unsigned thread)
{
    const struct thread_state *state = model_thread(model, thread);
    return state->count && request_holds_at_once(&state->requests[state->count - 1]);
}

/* Not for a thread that is held. */
static inline const struct thread_event *model_next_event(const struct model *model, unsigned thread)
{
    return automaton_event(model->automata[thread], model_thread(model, thread)->node);
}

/* Its requests may still be outstanding. */
static inline bool model_has_ended(const struct model *model, unsigned thread)
{
    return model_node(model, thread)->statement == model->test->threads[thread].program->statement_count;
}

static inline bool model_are_peers(const struct model *model, unsigned a, unsigned b)
{
    return model->peers[a] >> b & 1;
}

static inline bool model_has_mates(const struct model *model, unsigned thread)
{
    return model->mates[thread] != 1U << thread;
}

/* The threads that have its litmus_queue. */
static inline uint32_t model_queue_sharers(const struct model *model, unsigned thread)
{
    return model->holds_stores ? model->mates[thread] : model->neighbours[thread];
}

/* The first obstacle of a step is the one that is kept. */
void model_obstruct(struct model *model, struct obstacle obstacle);

const struct rule *obstacle_rule(const struct model *model, const struct obstacle *obstacle);

/* The words in which the sets meet are to be locations, from the next layout on. */
void model_promote(struct model *model, const struct byte_set *a, const struct byte_set *b);

/* The first thread of each automaton. */
uint32_t model_automata(const struct model *model);

/* Performs an access on a value of its location. Returns the new value, and gives what each piece found. */
uint64_t model_perform(const struct model *model, const struct transfer *transfer, uint64_t value,
                       uint64_t *found);

/* The value of its location after a write that is queued. */
uint64_t model_value_after(const struct model *model, const struct request *write, uint64_t old);

/* Where a queued request stands in its line's `queue`, and the index of the request that stands there. */
unsigned request_position(struct model *model, unsigned thread, unsigned request);
unsigned request_at_position(struct model *model, unsigned location, unsigned position);

/* Whether every thread has ended and every request is done. */
bool model_is_final(const struct model *model);
