/* What one wave has issued and not yet waited for. It goes by waits alone, never by timing, so `check` on a
 * path, `run` and `litmus` all meet the same hazards. */
#pragma once

#include "sim/claims.h"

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
    bool is_disputed;      /* By the rules that LLVM follows, there is none. */
    bool is_on_other_half; /* The two use different 16-bit halves of the register. */
    struct wait mend;      /* The weakest wait before the statement that removes the hazard. */
};

/* Takes the wave past one statement: its wait, then its operands, then what it issues. Each hazard is
 * appended to `hazards` (of struct hazard; may be NULL), and the board goes on as if it had been mended, so
 * that one missing wait is met once; but not if a comment allows it, since then nobody will mend it.
 * Returns whether there was any. */
bool scoreboard_step(struct scoreboard *board, const struct counter_rules *rules, uint32_t statement,
                     const struct instruction *instruction, const struct effects *effects, GArray *hazards);

/* LLVM's calling convention. A function starts with anything pending; after a call, only what functions do
 * not wait for may be; and at a return, no register may be. */
void scoreboard_enter_function(struct scoreboard *board, const struct counter_rules *rules);
void scoreboard_after_call(struct scoreboard *board, const struct counter_rules *rules, uint32_t statement);
void scoreboard_return(struct scoreboard *board, const struct counter_rules *rules, uint32_t statement,
                       GArray *hazards);
