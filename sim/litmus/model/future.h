/* What requests and threads may yet touch. The reductions rest on this. */
#pragma once

#include "sim/litmus/model/model.h"

enum plan_change { PLAN_SAME, PLAN_WAS_LOOSE, PLAN_WAS_WRONG };

/* Works out each node's future from the automata as far as they have been built, and says how that differs
 * from what the search has been using. A node that is found later gets the futures of those at its statement.
 * That is a guess, so a search counts only if the plan that follows it does not prove it wrong. The new plan
 * is adopted if the change is at least `worth`. */
enum plan_change model_plan(struct model *model, enum plan_change worth);

/* Whether a request may be answered by the cache. */
bool request_may_hit(const struct model *model, const struct request *request, enum cache_level level);

/* Of a vector access as it reaches GL2. */
static inline struct location_use vector_access_use(const struct request *request)
{
    uint64_t homes = request->transfer->homes;
    return (struct location_use){homes, request_writes(request) ? homes : 0,
                                 request->kind == REQUEST_LOAD && request_uses(request, CACHE_GL1) ? homes
                                                                                                   : 0};
}

struct request_uses {
    struct location_use next; /* Of its next step. */
    struct location_use all;  /* Of that and all later ones. */
};

/* What an invalidate does to stale lines is left out, since that depends on who may read them. */
struct request_uses request_uses_of(const struct model *model, unsigned thread,
                                    const struct request *request);

static inline void location_use_add(struct location_use *use, struct location_use more)
{
    *use = (struct location_use){use->reads | more.reads, use->writes | more.writes,
                                 use->cached | more.cached, use->queues | more.queues};
}

/* Empties the line's stale lists in the caches from which no thread can read it any more. */
void model_forget_unread(const struct model *model, unsigned location, struct line_state *line);

/* The threads that may ever access the location. */
uint32_t model_users(const struct model *model, unsigned location, bool only_writers);
