/* What instructions compute, as values: the integer arithmetic, tests and lane masks that addresses and
 * branches are made of. */
#pragma once

#include "isa/program.h"
#include "sim/check/values/algebra.h"

/* The setting of s_set_vgpr_msb, as if it were a scalar register. */
enum { REG_BANKS = REG_VGPR - 1 };
/* By LLVM's calling convention. */
enum { REG_STACK_POINTER = 32, REG_FRAME_POINTER = 33 };

/* The registers before an instruction, however they are kept. */
struct register_reader {
    struct value_store *store;
    const struct target *target;
    bool wave64;
    unsigned vgpr_msbs;
    /* A vector register need be right only in the active lanes. */
    const struct value *(*read)(void *context, unsigned reg);
    /* One lane of a vector register, active or not. May give NULL. */
    const struct value *(*read_lane)(void *context, unsigned reg, const struct value *lane);
    void *context;
};

/* Word `word` of a source of `half`, which is an instruction or its `dual`. NULL if that is not known. */
const struct value *formula_source(const struct register_reader *reader, const struct instruction *half,
                                   const struct operand *operand, unsigned word);
/* What the statement leaves in a register that it writes, in the active lanes. NULL if that is not known. */
const struct value *formula_result(const struct register_reader *reader, const struct statement *statement,
                                   unsigned reg);
/* The test of whether a conditional branch is taken. NULL if that is not known. */
const struct value *formula_branch(const struct register_reader *reader, const struct instruction *branch);

struct register_run {
    uint16_t first, count;
};

enum { MAX_WRITTEN_RUNS = 8 };

/* The registers that an instruction may write, banked, and with all that an index could reach. Gives how many
 * runs there are. */
unsigned formula_writes(const struct register_reader *reader, const struct instruction *instruction,
                        struct register_run runs[MAX_WRITTEN_RUNS]);

const struct value *value_special(struct value_store *store, enum special_source source);
const struct value *value_code_address(struct value_store *store, uint32_t address);
/* Whether it is an address in the program, and which. */
bool value_is_code_address(const struct value *value, uint32_t *address);
