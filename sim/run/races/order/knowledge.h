/* What is known, at some point of an execution, of how far waves have got. It is kept as the graph of the
 * barriers and hand-offs that told of it, and turned into a vector clock only when a question needs that:
 * most of what waves learn through atomics is never asked about. */
#pragma once

#include "sim/run/races/order/clock.h"

/* Its own marks, and all that its parents know. What it knows never changes. NULL knows nothing. */
struct knowledge {
    uint32_t references, visit;
    uint32_t first_wave; /* The marks are those of consecutive waves. */
    uint16_t mark_count;
    bool is_of_word; /* It is what the atomics on a word have released. */
    struct knowledge *older, *newer;
    struct clock *clock; /* Takes the place of the parents, once it has been worked out. */
    struct mark marks[];
};

struct knowledge_keeper {
    struct clock_maker clocks;
    uint32_t visits;
    bool is_eager; /* Every join is worked out at once. */
};

/* Whether an operation is known to be complete, or to be as good as complete. */
struct completion_query {
    uint32_t wave, tick;
    enum milestone milestone;
    bool may_be_queued;   /* ENTERED is enough. */
    bool may_be_observed; /* It is enough that it was read. */
};

static inline bool mark_answers(const struct mark *mark, const struct completion_query *query)
{
    return mark && (query->tick <= mark->ticks[query->milestone] ||
                    (query->may_be_queued && query->tick <= mark->ticks[ENTERED]) ||
                    (query->may_be_observed && mark_observes(mark, query->tick)));
}

/* NULL unless the node itself has a mark of the wave. */
static inline const struct mark *knowledge_own_mark(const struct knowledge *node, uint32_t wave)
{
    return node && wave - node->first_wave < node->mark_count ? &node->marks[wave - node->first_wave] : NULL;
}

static inline struct knowledge *knowledge_ref(struct knowledge *node)
{
    if (node)
        node->references++;
    return node;
}

void knowledge_free(struct knowledge *node);

static inline void knowledge_unref(struct knowledge *node)
{
    if (node && --node->references == 0)
        knowledge_free(node);
}

static inline void knowledge_assign(struct knowledge **holder, struct knowledge *node)
{
    struct knowledge *old = *holder;
    *holder = knowledge_ref(node);
    knowledge_unref(old);
}

/* The caller fills in its marks. */
struct knowledge *knowledge_new(struct knowledge *older, uint32_t first_wave, unsigned mark_count);
/* Replaces `*holder` by a node that knows `newer` too. */
void knowledge_add(struct knowledge_keeper *keeper, struct knowledge **holder, struct knowledge *newer);

bool knowledge_shows(struct knowledge_keeper *keeper, struct knowledge *node,
                     const struct completion_query *query);
/* Works out the node's clock, which also lets go of the graph behind it. */
const struct clock *knowledge_clock(struct knowledge_keeper *keeper, struct knowledge *node);
