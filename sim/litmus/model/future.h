/* What requests and threads may yet touch. The reductions rest on this. */
#pragma once

#include "sim/litmus/model/model.h"

/* Works out the model's plan from the locations at which each site has been seen. That is a guess, which the
 * search checks: an access that goes anywhere else is a OBSTACLE_NEW_SITE. */
void model_plan(struct model *model);

/* Whether a request may be answered by the cache. */
bool request_may_hit(const struct model *model, const struct request *request, enum cache_level level);

struct request_footprints {
    struct location_use next; /* Of its next step. */
    struct location_use all;  /* Of that and all later ones. */
};

/* `locations` holds the request's own, or for a site, all that it may have. */
struct request_footprints request_footprints(const struct model *model, unsigned thread,
                                             const struct request *request, uint64_t locations);

/* Of the statements that the thread has yet to issue. */
const struct future *model_future(const struct model *model, unsigned thread);

/* Empties the line's stale lists in the caches from which no thread can read it any more. */
void model_forget_unread(const struct model *model, unsigned location, struct line_state *line);
