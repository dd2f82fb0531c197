/* The scoreboard's steps, remembered. Thousands of waves take the same path, and a scoreboard depends on
 * nothing else, so each wave holds only a pointer to one of a few shared boards. */
#pragma once

#include "sim/run/machine/code.h"
#include "sim/scoreboard.h"

enum { STEPS_REMEMBERED = 2 };

struct boards {
    GHashTable *known; /* struct scoreboard, each different */
    struct remembered_steps {
        struct {
            const struct scoreboard *from, *to;
        } steps[STEPS_REMEMBERED];
    } *by_statement;
    struct scoreboard draft;
};

void boards_init(struct boards *boards, uint32_t statement_count);
void boards_clear(struct boards *boards);
/* The shared board that equals this one. */
const struct scoreboard *boards_share(struct boards *boards, const struct scoreboard *board);

/* NULL unless the step is remembered, and so has no hazard. */
static inline const struct scoreboard *boards_recall(const struct boards *boards,
                                                     const struct scoreboard *from, uint32_t statement)
{
    const struct remembered_steps *remembered = &boards->by_statement[statement];
    for (unsigned i = 0; i < STEPS_REMEMBERED; i++)
        if (remembered->steps[i].from == from)
            return remembered->steps[i].to;
    return NULL;
}

/* scoreboard_step, for a wave whose M0 is `m0`. */
const struct scoreboard *boards_step(struct boards *boards, const struct scoreboard *from, struct code *code,
                                     uint32_t statement, uint32_t m0, GArray *hazards);
