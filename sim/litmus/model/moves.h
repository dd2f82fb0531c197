/* The steps that the machine can choose between in its current state. */
#pragma once

#include "sim/litmus/model/model.h"

enum move_kind {
    MOVE_ENTER,    /* A vector access joins its queue, or a cache operation reaches GL0. */
    MOVE_HIT,      /* GL0 answers a vector load or atomic; on gfx1250, GL1 may too. */
    MOVE_FORWARD,  /* A store that is still queued answers it. */
    MOVE_PERFORM,  /* An access reaches GL2, from the head of its queue if it was in one. */
    MOVE_EXECUTE,  /* An LDS, scalar, host or barrier operation. */
    MOVE_COMPLETE, /* The requests to data that hold a thread are done. */
    MOVE_FLUSH,    /* A write-back notes GL2's dirty lines. */
    /* These belong to no request. */
    MOVE_DRAIN,
    MOVE_REFRESH,
    MOVE_RESUME, /* A wave that has paused computes on. */
};

struct move {
    uint8_t kind; /* enum move_kind */
    uint8_t thread, request;
    /* For a read, the age of the value (see line_value). For MOVE_FORWARD, the thread that stores. For a
     * drain or refresh, the location. */
    uint8_t choice;
};

enum agent_kind {
    AGENT_REQUEST,
    AGENT_THREAD, /* All that a thread has yet to issue. It is enabled only if it has paused. */
    AGENT_LINE,   /* A GL2 line that can drain or refresh. */
};

/* A poll is waiting if every value that it could read would only send it round its loop. So is a wait at a
 * named barrier that has not opened. */
enum { AGENT_ENABLED = -1, AGENT_STUCK = -2, AGENT_WAITING = -3 };

/* Something that takes steps, one after the other. */
struct agent {
    uint8_t kind; /* enum agent_kind */
    uint8_t thread, request, location;
    int blocker; /* An agent that must take a step before this one can, or one of the values above. */
    /* Of its next step, and of all of them. For a thread, `next` is all that comes before a barrier can hold
     * it. */
    struct location_use next, all;
    bool holds_barrier; /* No barrier of its workgroup can complete until it has taken a step. */
};

/* What can happen in one state. A zeroed agenda is ready for use. */
struct agenda {
    struct agent *agents;
    struct move *moves;
    unsigned agent_count, move_count, agent_capacity, move_capacity;
    bool is_bounded; /* A read was left out, since its loop has made as many trips as it may. */
    uint32_t bounded_thread, bounded_statement;
    /* For the choice of agents. */
    uint32_t *marks, *members, *chosen;
    uint32_t mark;
};

/* Lists the agents of the current state, and no moves. */
void agenda_fill(struct agenda *agenda, struct model *model);
void agenda_add_move(struct agenda *agenda, struct move move);
/* Adds the moves of an enabled agent. */
void agenda_add_moves(struct agenda *agenda, struct model *model, const struct agent *agent);
/* Replaces the moves by those of all enabled agents. */
void agenda_take_all(struct agenda *agenda, struct model *model);
void agenda_clear(struct agenda *agenda);

/* Whether the request bypasses GL2 for memory. */
static inline bool request_is_far(const struct model *model, const struct request *request)
{
    return (model->fine & LOCATION_BIT(request->location)) && !request_uses(request, CACHE_GL2);
}

/* The thread's youngest queued write to the location, which it must have. */
const struct request *youngest_write(const struct model *model, unsigned thread, unsigned location);
