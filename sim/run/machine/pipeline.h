/* When a wave's instructions can issue: the results that they depend on, and the ALUs that they share.
 *
 * Dependencies are timed as if each had the s_delay_alu or s_wait_alu that it calls for, so those two add
 * nothing of their own. */
#pragma once

#include "base/vectorised.h"
#include "isa/program.h"
#include "sim/exec/fields.h"
#include "sim/exec/wave.h"
#include "sim/run/figures.h"
#include "sim/run/machine/port.h"
#include "sim/run/resources.h"

/* A scalar register's value reaches these at different times. */
enum reader { READER_SALU, READER_VALU, READER_OTHER, READER_COUNT };

enum alu { ALU_NONE, ALU_SCALAR, ALU_VECTOR, ALU_TRANSCENDENTAL };

struct simd {
    struct port scalar, vector, transcendental;
};

/* What an instruction must wait for as a whole, whichever registers it names. */
enum interlock { INTERLOCK_NONE, INTERLOCK_VALU, INTERLOCK_SALU, INTERLOCK_MEMORY, INTERLOCK_COUNT };

/* So many reads are looked up with no branch for the host to mispredict. */
enum { READS_AT_ONCE = 4 };

struct issue_timing {
    uint8_t alu;       /* enum alu */
    uint8_t reader;    /* enum reader */
    uint8_t interlock; /* enum interlock */
    bool is_memory;
    bool is_matrix;
    uint16_t bank_stall;     /* How much of each time below is spent on VGPR bank conflicts. */
    uint32_t control_delay;  /* For a memory instruction: until a wait or a branch can follow. */
    uint32_t issue, latency; /* Until its ALU is free, and until its result is there. */
    uint32_t occupancy;      /* Until its wave can go on. */
    uint32_t slots;          /* That it takes of the scalar or the vector ALU. */
    uint32_t queue_cycles;   /* How long before its turn there its wave can leave it in a queue. */
    uint32_t drain;          /* Until its result is in the register file, where other units can read it. */
    uint16_t read_count, vector_write_count, scalar_write_count;
    uint16_t slot_end;                     /* Past the highest of its slots in `ready`. */
    uint16_t first_reads[READS_AT_ONCE];   /* Padded with IDLE_SLOT. */
    const uint16_t *reads, *vector_writes; /* Slots. */
    const uint16_t *scalar_writes;         /* Each register's number, and then its first slot. */
    uint64_t pairs_read;                   /* The SGPR pairs that a VALU instruction reads. */
    uint64_t sources,
        overwrites; /* The VGPR pairs that a memory instruction reads, and that the VALU writes. */
};

/* Registers get their slots in `ready` as the code first names them, which keeps a wave's state small: one
 * for a VGPR, and one for each reader of a scalar. A zeroed one has given none. */
enum { IDLE_SLOT };
struct register_slots {
    uint16_t given, by_register[REG_VGPR + MAX_VGPRS];
};

/* One wave's. A zeroed one is that of a new wave. Release `ready` with g_free. */
struct pipeline {
    uint64_t pairs_read_by_valu;
    uint64_t interlocks[INTERLOCK_COUNT];
    uint64_t sources,
        sources_read; /* VGPR pairs that memory instructions have yet to read, and until when. */
    uint64_t all_ready[READER_COUNT]; /* The latest in `ready`, which often spares a look there. */
    uint64_t *ready;
    unsigned slot_count;
};

struct issue_timing issue_timing_of(const struct machine *machine, const struct instruction *instruction,
                                    bool wave64, struct register_slots *slots, struct arena *arena);
/* Adds what so many executions ask of the ALUs, by enum resource. */
void issue_timing_add_demand(const struct issue_timing *timing, uint64_t executions, uint64_t *demand);
void issue_timing_add_bank_stall(struct issue_timing *timing, unsigned cycles);
/* How long a VALU instruction takes its ALU, with no bank conflict. */
uint32_t vector_issue_cycles(const struct machine *machine, const struct instruction *instruction,
                             bool wave64);

/* Makes it that of a new wave, which starts at `cycle` or later. */
void pipeline_restart(struct pipeline *pipeline, uint64_t cycle);
/* Call it before an instruction whose `slot_end` is past the `slot_count`. */
void pipeline_grow(struct pipeline *pipeline, unsigned slot_count);

/* When the instruction's operands are there, or any earlier time if that is before `cycle`. */
static ALWAYS_INLINE uint64_t pipeline_ready(const struct pipeline *pipeline,
                                             const struct issue_timing *timing, uint64_t cycle)
{
    uint64_t ready = timing->overwrites & pipeline->sources ? pipeline->sources_read
                                                            : pipeline->interlocks[timing->interlock];
    if (timing->read_count == 0 || pipeline->all_ready[timing->reader] <= cycle)
        return ready;
#pragma GCC unroll 4
    for (unsigned i = 0; i < READS_AT_ONCE; i++)
        ready = MAX(ready, pipeline->ready[timing->first_reads[i]]);
    for (unsigned i = READS_AT_ONCE; i < timing->read_count; i++)
        ready = MAX(ready, pipeline->ready[timing->reads[i]]);
    return ready;
}

static inline void delay_until(uint64_t *ready, uint64_t cycle)
{
    *ready = MAX(*ready, cycle);
}

void pipeline_write_scalars(struct pipeline *pipeline, const struct machine *machine,
                            const struct issue_timing *timing, uint64_t issue);

static ALWAYS_INLINE uint64_t pipeline_issue_alu(struct pipeline *pipeline, struct simd *simd,
                                                 const struct machine *machine,
                                                 const struct issue_timing *timing, uint64_t cycle)
{
    uint64_t ready = cycle;
    if (timing->alu == ALU_TRANSCENDENTAL)
        cycle = port_take(&simd->transcendental, cycle, timing->issue);
    cycle = port_take(timing->alu == ALU_SCALAR ? &simd->scalar : &simd->vector, cycle, timing->slots);
    pipeline->pairs_read_by_valu |= timing->pairs_read;
    if (timing->vector_write_count) {
        for (unsigned i = 0; i < timing->vector_write_count; i++)
            pipeline->ready[timing->vector_writes[i]] = cycle + timing->latency;
        /* Other units wait for the interlock, which is later still. */
        delay_until(&pipeline->all_ready[READER_VALU], cycle + timing->latency);
        delay_until(&pipeline->interlocks[INTERLOCK_VALU], cycle + timing->drain);
    }
    if (timing->scalar_write_count)
        pipeline_write_scalars(pipeline, machine, timing, cycle);
    return MAX(ready + timing->queue_cycles, cycle) - timing->queue_cycles;
}

/* Books the ALU from `cycle` on, and returns when the instruction issues. The wave's next can issue
 * `occupancy` cycles after that. */
static ALWAYS_INLINE uint64_t pipeline_issue(struct pipeline *pipeline, struct simd *simd,
                                             const struct machine *machine, const struct issue_timing *timing,
                                             uint64_t cycle)
{
    if (timing->is_memory) {
        pipeline->interlocks[INTERLOCK_MEMORY] = cycle + timing->control_delay;
        pipeline->sources = timing->sources | (pipeline->sources_read > cycle ? pipeline->sources : 0);
        pipeline->sources_read = cycle + machine->source_read_latency;
    }
    return timing->alu == ALU_NONE ? cycle : pipeline_issue_alu(pipeline, simd, machine, timing, cycle);
}
