/* Runs single instructions of a litmus thread on the semantics of sim/exec, with one lane active. */
#pragma once

#include "sim/exec/execute.h"
#include "sim/litmus/model/automaton.h"
#include "sim/litmus/model/intern.h"

/* The words of a node. Registers that the thread never writes are not among them. */
enum { NODE_STATEMENT, NODE_MODE, NODE_REGISTERS };

struct kept_register {
    uint16_t reg;
    uint32_t needed_before; /* No statement from here on reads it. */
};

struct evaluator {
    struct decoder decoder;
    struct wave wave;
    GArray *kept; /* struct kept_register, in the order of a node's words */
    uint32_t *node;
    uint32_t loaded; /* The node whose registers `wave` holds, or NO_NODE. */
    uint64_t budget; /* Instructions that may yet be executed. */

    struct intern_table nodes;
    GPtrArray *events; /* By node; NULL where it is not yet known. */
    struct intern_table deliveries;
    GArray *delivered; /* uint32_t nodes, by delivery */
    struct arena arena;
};

#define NO_NODE UINT32_MAX

static inline uint32_t *evaluator_register(struct evaluator *evaluator, unsigned reg)
{
    return register_is_vector(reg) ? wave_vgpr(&evaluator->wave, reg - REG_VGPR)
                                   : &evaluator->wave.scalar[reg];
}

/* The node for the wave's registers at `statement`. */
uint32_t evaluator_save(struct control *control, uint32_t statement);
/* Puts a node's registers in the wave, and returns its statement. */
uint32_t evaluator_load(struct evaluator *evaluator, uint32_t node);

/* Runs the wave from `statement` to its next event. */
struct thread_event evaluator_run(struct control *control, uint32_t statement);
/* Gives the sites the locations that one pass over the statements finds, ignoring branches. */
void evaluator_guess_sites(struct control *control);
