/* What a read could find in the current state, and whether that is of any use to its thread.
 *
 * A trip round a polling loop that leaves the thread as it was can only freshen caches, so an execution
 * without it can do all that one with it can. Such a poll therefore waits until memory changes. */
#pragma once

#include "sim/litmus/model/engine.h"

/* The age (see engine_value) of the stalest value that the cache might answer the request with. */
unsigned oldest_age(struct model *model, unsigned thread, const struct request *request,
                    enum cache_level level);

/* Whether a read's next step is one that is sure to get its value. */
static inline bool request_reads_next(const struct model *model, const struct request *request)
{
    return request->phase ==
           (request->path == PATH_VECTOR && !model->holds_stores ? PHASE_QUEUED : PHASE_ISSUED);
}

/* The cache whose stale values that step may take. */
static inline enum cache_level level_read_last(const struct model *model, const struct request *request)
{
    if (request->path != PATH_VECTOR)
        return CACHE_SCALAR;
    return model->holds_stores && request_uses(request, CACHE_GL0) ? CACHE_GL0 : CACHE_GL1;
}

/* Whether an invalidate by the thread would drop a stale value of the location. */
bool location_is_stale(struct model *model, unsigned location, unsigned thread,
                       const struct request *invalidate);

enum gain {
    GAIN_NONE,
    GAIN_BEYOND_BOUND, /* Its loop has read the same more often than `max_trips`, and only counts. */
    GAIN_SOME,
};

/* Of reading the value of that age. */
enum gain read_gain(struct model *model, unsigned thread, unsigned request, unsigned age);
/* Of any value that the cache might answer with. */
enum gain best_gain(struct model *model, unsigned thread, unsigned request, enum cache_level level);
