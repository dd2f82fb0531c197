/* What a read could find in the current state, and whether that is of any use to its thread.
 *
 * A trip round a polling loop that leaves the thread as it was can only freshen caches, so an execution
 * without it can do all that one with it can. Such a poll therefore waits until memory changes. */
#pragma once

#include "sim/litmus/model/model.h"

/* The age (see line_value) of the stalest value that the cache might answer the request with. */
unsigned oldest_age(struct model *model, unsigned thread, const struct request *request,
                    enum cache_level level);

/* The last cache that a read meets before it takes GL2's value. */
static inline enum cache_level level_read_last(const struct request *request)
{
    return request->path == PATH_VECTOR ? CACHE_GL1 : CACHE_SCALAR;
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
