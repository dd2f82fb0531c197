/* A program as the machine runs it: everything about an instruction, worked out once when it is first met. */
#pragma once

#include "sim/effects.h"
#include "sim/exec/barrier.h"
#include "sim/exec/copy.h"
#include "sim/exec/execute.h"
#include "sim/run/machine/pipeline.h"
#include "sim/run/machine/register_watch.h"
#include "sim/run/machine/vgpr_banks.h"
#include "sim/run/memory/shapes.h"
#include "sim/run/resources.h"

enum issue_kind {
    ISSUE_PLAIN,   /* It changes only the wave's registers, and joins no counter. */
    ISSUE_COUNTED, /* The same, but with a result that is counted: a permute, a message, an image load. */
    ISSUE_ACCESS,
    ISSUE_CACHE_CONTROL,
    ISSUE_BARRIER_SIGNAL,
    ISSUE_COPY,          /* Or an arrival at a barrier cell. */
    ISSUE_NAMED_BARRIER, /* Anything but a wait. */
    /* Nothing is executed from here on. */
    ISSUE_INERT, /* A wait or s_delay_alu. */
    ISSUE_BARRIER_WAIT,
    ISSUE_NAMED_WAIT,
    ISSUE_CLUSTER_WAIT,
    ISSUE_UNSUPPORTED,
};

/* The machine has a version of an instruction's life for each, so that most pass over what cannot concern
 * them. */
enum issue_form {
    FORM_INERT, /* It has no counter, takes no ALU and names no register. */
    FORM_PLAIN, /* It has no counter and no access, and is no branch. */
    FORM_ANY,
};

/* A counter that an instruction adds to. */
struct joining {
    uint8_t counter; /* enum counter */
    uint8_t weight;
    uint8_t room; /* What the counter must be down to first. */
    bool is_ordered;
};

struct timed_instruction {
    const struct operation *operation;
    uint32_t id;                   /* The instruction's. */
    struct register_set registers; /* That it names. */
    struct register_digest digest; /* The same, with REG_ANY if it sets a mode. */
    struct effects effects;
    struct cache_effect caches;
    struct issue_timing timing;
    struct joining joinings[MAX_COUNTER_EVENTS];
    uint8_t joining_count;
    struct gather *gather; /* Or NULL. */
    uint8_t kind;          /* enum issue_kind */
    uint8_t max_lead;      /* How many cycles ahead of the rest of the GPU its wave may be. */
    bool is_counted;       /* It waits for a counter or joins one. */
    bool is_branch;
    bool names_high_vgprs; /* Past LOW_SET_WORDS. */
    bool is_flat_load;     /* Or a flat atomic that returns. */
    bool loads_scalars;    /* Whole words, from an address. */
    uint8_t form;          /* enum issue_form */
    bool may_spin;         /* It reads global memory past every cache that could be stale. */
};

/* What a statement has come to, over all waves, since code_reset_tallies. */
struct tally {
    uint64_t executions;
    uint64_t stalled;            /* Cycles, other than for a counter or for its ALU, */
    uint64_t queued;             /* and for its ALU. */
    struct access_tally *access; /* NULL unless it joins a counter or accesses memory. */
};

/* A guess at what a wave at a statement will use before its turn ends. */
struct near_uses {
    uint64_t vgprs; /* Of the first 64. 0 until it is asked for. */
    unsigned counters;
};

struct code {
    const struct program *program;
    const struct machine *machine;
    bool is_kernel;            /* As opposed to a snippet. */
    bool has_resisted_sharing; /* In an earlier launch. */
    uint8_t hope;              /* The enum hope of races/detector.h that has proved to fit. */
    unsigned counters_joined;  /* A bit for each that a decoded statement adds to. */
    struct counter_rules rules;
    struct decoder decoder;
    const struct timed_instruction **by_statement, **by_id;
    const struct register_bits **bits_by_id;
    const struct passage **passages; /* By statement. */
    uint8_t *passage_lengths;        /* Likewise: as far as each is known to go. */
    struct tally *tallies;           /* Likewise. */
    GArray *met;                     /* uint32_t: the statements that have been decoded, in no order. */
    struct bank_stalls bank_stalls;
    struct register_slots slots;
    struct near_uses *near_uses; /* By statement. */
    struct lane_shapes shapes;
    struct arena arena;
};

/* Everything is run in the function's wave size. */
void code_init(struct code *code, const struct program *program, const struct function *function,
               const struct machine *machine);
void code_clear(struct code *code);
void code_reset_tallies(struct code *code);
/* From now on the statement, which is a wait, waits for this instead. */
void code_replace_wait(struct code *code, uint32_t statement, const struct wait *wait);
const struct timed_instruction *code_decode(struct code *code, uint32_t statement);

static inline const struct timed_instruction *code_at(struct code *code, uint32_t statement)
{
    const struct timed_instruction *decoded = code->by_statement[statement];
    return decoded ? decoded : code_decode(code, statement);
}

static inline const struct register_bits *code_register_bits(struct code *code,
                                                             const struct timed_instruction *decoded)
{
    const struct register_bits **bits = &code->bits_by_id[decoded->id];
    if (G_UNLIKELY(!*bits))
        *bits = register_bits_new(decoded->operation, &decoded->registers, code->rules.wave64, &code->arena);
    return *bits;
}

static inline const struct opcode *decoded_opcode(const struct timed_instruction *decoded)
{
    return decoded->operation->instruction->opcode;
}

/* Whether the load or store is how compilers spell a volatile one. An atomic one at system scope may be spelt
 * so too. */
bool code_is_like_volatile(struct code *code, uint32_t statement);

void code_look_ahead(struct code *code, uint32_t statement);

static inline struct near_uses code_near_uses(struct code *code, uint32_t statement)
{
    if (!code->near_uses[statement].vgprs)
        code_look_ahead(code, statement);
    return code->near_uses[statement];
}
