/* Loads that conflict with a write, and yet are no fault: their values are thrown away, or they peek before
 * an atomic that looks again. A value is followed as `run` follows it, but along every way that its wave
 * has taken. So the search first excuses such a load, and starts again if the value proves to be used. */
#pragma once

#include "sim/litmus/model/model.h"

/* The thread has the request in flight, and it conflicts with a write to the `written` bytes. */
bool load_may_be_unused(struct model *model, unsigned thread, const struct request *request,
                        const struct byte_set *written, bool is_write_atomic);

/* Follows the loads that have been excused, while no thread is searching. Returns whether the pass was wrong.
 * Until it `is_over`, the atomic after a peek may be yet to come. */
bool discards_review(struct model *model, bool is_over);
