/* An execution that ends in the state that a test seeks, or in a fault. */
#pragma once

#include "sim/litmus/model/weakness.h"
#include "sim/litmus/search/exploration.h"

struct witness_step {
    struct move move;
    struct request request; /* As it was before the step. A drain or refresh has only a location. */
    struct weakness read, order;
    bool is_far, is_near; /* It goes to memory; it is answered in gfx1250's shader engine. */
    bool is_routine;      /* It has no bearing on a kernel's fault. */
    uint64_t value_read, value_written;
    unsigned value_bytes;    /* In a kernel: of those, and of any fresh value. 0 if the lanes have several. */
    uint32_t cited;          /* As witness_cited gave it for the request, at the time. */
    unsigned happenings_end; /* The witness's happenings up to here come before the next step. */
};

/* The read that a wave of a kernel repeats for ever. */
struct endless_poll {
    uint32_t statement; /* NO_STATEMENT if it has none. */
    uint64_t place;
    uint64_t lanes_through; /* They tried the same word, and now wait for the others to leave the loop too. */
};

struct witness {
    const struct exploration *exploration;
    GArray *steps;             /* struct witness_step */
    GArray *happenings;        /* struct happening */
    unsigned first_happenings; /* So many come before the first step. */
    bool ends_in_fault;        /* Otherwise it ends in `final`. */
    bool is_shortest;
    uint64_t final[LITMUS_MAX_OBSERVED];
    /* From history.h. */
    GHashTable *callers;
    struct endless_poll polls[LITMUS_MAX_THREADS]; /* Only of a hang. */
};

/* Of those with the fewest weak steps, a shortest. It ends in `state`; if that is NULL, in any sought state.
 * NULL if there is none, or the search for one outgrows the options' limits. */
struct witness *witness_find(const struct exploration *exploration, const uint64_t *state);
/* The same for the exploration's fault, but a long way to it will do. */
struct witness *witness_of_fault(const struct exploration *exploration);
void witness_free(struct witness *witness);

static inline const struct witness_step *witness_step(const struct witness *witness, unsigned index)
{
    return &g_array_index(witness->steps, struct witness_step, index);
}

static inline const struct happening *witness_happening(const struct witness *witness, unsigned index)
{
    return &g_array_index(witness->happenings, struct happening, index);
}

/* How many happenings come before the step, which may be one past the last. */
static inline unsigned witness_happenings_before(const struct witness *witness, unsigned step)
{
    return step ? witness_step(witness, step - 1)->happenings_end : witness->first_happenings;
}

static inline bool witness_hangs(const struct witness *witness)
{
    return witness->ends_in_fault && witness->exploration->obstacle.kind <= OBSTACLE_UNDECIDED;
}

static inline bool step_has_values(const struct witness_step *step)
{
    return step->move.kind < MOVE_COMPLETE && request_is_access(&step->request) &&
           (step->move.kind != MOVE_ENTER || step->is_near);
}

static inline bool step_only_reads(const struct witness_step *step)
{
    return step_has_values(step) && request_reads(&step->request) && step->value_read == step->value_written;
}

static inline bool step_changes_memory(const struct witness_step *step)
{
    return step_has_values(step) && request_writes(&step->request) && !step_only_reads(step);
}

static inline bool step_is_weak(const struct witness_step *step)
{
    return step->read.kind || step->order.kind;
}
