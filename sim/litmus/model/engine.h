/* What a cache can return for a location, counting the stores that gfx1250 holds in a shader engine.
 *
 * There, an engine's queue has only stores, which all its waves can read. The engine's values are thus GL2's
 * earlier ones, GL2's own, and the result of each store, and an age counts back from the last of these. A
 * cache has missed the youngest `unseen` of the stores, and has stale values of GL2 only if that is all of
 * them. Elsewhere no store counts. */
#pragma once

#include "sim/litmus/model/model.h"

unsigned engine_count_stores(struct model *model, unsigned thread, unsigned location);

static inline unsigned engine_stores(struct model *model, unsigned thread, unsigned location)
{
    return model->holds_stores ? engine_count_stores(model, thread, location) : 0;
}

/* Whether gfx1250 answers the vector access within its shader engine. */
static inline bool request_is_near(const struct model *model, const struct request *request)
{
    return model->holds_stores && request->path == PATH_VECTOR && request_is_access(request) &&
           request_uses(request, CACHE_GL1);
}

uint64_t engine_value(struct model *model, unsigned thread, unsigned location, unsigned age);
/* The age of the stalest value that the thread's cache has. */
unsigned engine_oldest_age(struct model *model, unsigned thread, unsigned location, enum cache_level level);
/* The cache has returned the value of that age, so older ones are gone. */
void engine_note_read(struct model *model, unsigned thread, unsigned location, enum cache_level level,
                      unsigned age);

/* The thread's store has joined the queue. */
void engine_note_queued(struct model *model, unsigned thread, unsigned location);
/* The first store of the thread's engine has left the queue, and GL2 has its value. */
void engine_note_written(struct model *model, unsigned thread, unsigned location);
