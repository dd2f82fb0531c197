/* What one wave has issued and not yet waited for. It goes by waits alone, never by timing, so `check` on a
 * path, `run` and `litmus` all meet the same hazards. */
#pragma once

#include "sim/effects.h"

/* A comment that allows this rule on a line leaves the operation in flight for the lines after it. */
#define MISSING_WAIT_RULE "missing-wait"

enum hazard_kind {
    HAZARD_READ,      /* Of a pending result. */
    HAZARD_OVERWRITE, /* Of a pending result. */
    HAZARD_SOURCE,    /* An overwrite of a register that an operation in flight still reads. */
    HAZARD_RETURN,    /* A function returns with a result pending. */
    HAZARD_SYS_STORE,
};

struct hazard {
    enum hazard_kind kind;
    uint32_t statement;
    uint32_t cause;                /* The operation in flight; NO_STATEMENT for one of a caller's. */
    const struct operand *operand; /* The statement's, or NULL. */
    uint16_t reg, count;           /* The registers in conflict. */
    uint8_t stream;                /* The cause's, and how many younger operations it has there. */
    uint8_t age;
    bool is_disputed; /* By the rules that LLVM follows, there is none. */
    struct wait mend; /* The weakest wait before the statement that removes the hazard. */
};

/* One stream's claim on some registers; or with `count` 0, its youngest operation whose tag is `reg`. */
struct claim {
    uint32_t statement;
    uint16_t reg, count;
    uint8_t stream;
    uint8_t hold;
    uint8_t detail;      /* Private to the scoreboard. */
    uint8_t done_stream; /* Sources are also free once the operation is complete. STREAM_COUNT for results. */
    uint8_t age, done_age; /* Younger operations in those two streams. */
    /* Of a replay's claim: younger accesses in the other of STREAM_LOAD and STREAM_STORE. Addresses are
     * translated in order, so it cannot be replayed once one of them is complete. */
    uint8_t other_age;
    int8_t barrier;  /* The one whose signal will write SCC. */
    uint32_t guards; /* The board's guards that hold wherever this is pending. */
};

/* A zeroed scoreboard is that of a kernel at its start. Release it with scoreboard_clear. */
struct scoreboard {
    struct claim *claims;
    uint32_t count, capacity;
    /* At least the registers that are claimed as results, and as either results or sources. */
    uint64_t unreadable[REG_COUNT / 64 + 1], unwritable[REG_COUNT / 64 + 1];
    uint32_t guards; /* Outcomes of branches that are known to hold, a bit each. Only `check` has any. */
    uint16_t index_offset;  /* M0, where the engine knows it, before a step over v_movrel* and its like. */
    uint8_t vgpr_msbs;      /* As s_set_vgpr_msb gave them. */
    uint8_t uncertain_msbs; /* The bits of those on which the paths to here differ. */
    bool holds_registers;   /* The sets may not be empty. */
    bool expert_mode;
};

void scoreboard_clear(struct scoreboard *board);
/* Clears and frees one from g_new, as a GDestroyNotify. */
void scoreboard_free(void *board);
void scoreboard_copy(struct scoreboard *to, const struct scoreboard *from);

/* Takes the wave past one statement: its wait, then its operands, then what it issues. Each hazard is
 * appended to `hazards` (of struct hazard; may be NULL), and the board goes on as if it had been mended, so
 * that one missing wait is met once; but not if a comment allows it, since then nobody will mend it.
 * Returns whether there was any. */
bool scoreboard_step(struct scoreboard *board, const struct counter_rules *rules, uint32_t statement,
                     const struct instruction *instruction, const struct effects *effects, GArray *hazards);

/* Whether any of fewer than 64 registers is in the set. */
static inline bool registers_meet(const uint64_t *set, unsigned first, unsigned count)
{
    unsigned shift = first % 64;
    uint64_t window = set[first / 64] >> shift | set[first / 64 + 1] << 1 << (63 - shift);
    return window & ((UINT64_C(1) << count) - 1);
}

/* A quick test for an instruction that neither waits nor is counted: if false, a step would do nothing. */
static inline bool scoreboard_may_conflict(const struct scoreboard *board,
                                           const struct instruction *instruction)
{
    if (!board->holds_registers)
        return false;
    for (; instruction; instruction = instruction->dual)
        for (unsigned i = 0; i < instruction->operand_count; i++) {
            const struct operand *operand = &instruction->operands[i];
            if (registers_meet(operand->flags & OPERAND_WRITTEN ? board->unwritable : board->unreadable,
                               operand->reg, operand_width(operand, true)))
                return true;
        }
    return board->vgpr_msbs;
}

void scoreboard_wait(struct scoreboard *board, const struct counter_rules *rules, const struct wait *wait);

/* Makes `into` cover the paths of both. Returns whether it changed. */
bool scoreboard_join(struct scoreboard *into, const struct scoreboard *from);

/* Goes along an edge that cannot be taken under the guards `excluded`, and that establishes those `known`. */
void scoreboard_assume(struct scoreboard *board, uint32_t known, uint32_t excluded);
void scoreboard_forget_guards(struct scoreboard *board, uint32_t guards);

/* LLVM's calling convention. A function starts with anything pending; after a call, only what functions do
 * not wait for may be; and at a return, no register may be. */
void scoreboard_enter_function(struct scoreboard *board, const struct counter_rules *rules);
void scoreboard_after_call(struct scoreboard *board, const struct counter_rules *rules, uint32_t statement);
void scoreboard_return(const struct scoreboard *board, const struct counter_rules *rules, uint32_t statement,
                       GArray *hazards);

static inline bool claim_marks(const struct claim *claim, unsigned operations)
{
    return claim->count == 0 && (operations >> tag_operation(claim->reg) & 1);
}

/* Tightens `wait` to the weakest that retires the claim. */
void claim_mend(const struct claim *claim, const struct counter_rules *rules, struct wait *wait);
