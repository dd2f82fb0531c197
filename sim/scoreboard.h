/* What one wave has issued and not yet waited for. It goes by waits alone, never by timing, so `check` on a
 * path, `run` and `litmus` all meet the same hazards. */
#pragma once

#include "sim/effects.h"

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
    struct wait mend; /* The weakest wait before the statement that removes the hazard. */
};

/* One stream's claim on some registers, or with `count` 0, the stream's youngest operation. */
struct claim {
    uint32_t statement;
    uint16_t reg;
    uint16_t count;
    uint8_t stream;
    uint8_t age; /* Younger operations in the stream. */
    uint8_t hold;
    uint8_t detail; /* Private to the scoreboard. */
};

/* A zeroed scoreboard is that of a kernel at its start. Release it with scoreboard_clear. */
struct scoreboard {
    struct claim *claims;
    uint32_t count, capacity;
    uint64_t claimed[REG_COUNT / 64]; /* At least the registers that have a claim. */
    uint8_t vgpr_msbs;                /* As s_set_vgpr_msb gave them. */
    bool expert_mode;
};

void scoreboard_clear(struct scoreboard *board);
void scoreboard_copy(struct scoreboard *to, const struct scoreboard *from);

/* Takes the wave past one statement: its wait, then its operands, then what it issues. Each hazard is
 * appended to `hazards` (of struct hazard; may be NULL), and the board goes on as if it had been mended, so
 * that one missing wait is met once. Returns whether there was any. */
bool scoreboard_step(struct scoreboard *board, const struct counter_rules *rules, uint32_t statement,
                     const struct instruction *instruction, const struct effects *effects, GArray *hazards);

void scoreboard_wait(struct scoreboard *board, const struct counter_rules *rules, const struct wait *wait);
