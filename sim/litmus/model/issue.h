/* The steps that a thread takes as soon as it can, since taking them early rules nothing out: issuing,
 * passing waits and barriers, and finishing write-backs. */
#pragma once

#include "sim/litmus/model/model.h"

/* Takes all of them for one of the `unsettled_threads`. */
void model_settle(struct model *model, unsigned thread);

/* Takes a request that is done off its thread's list. */
void model_retire(struct model *model, unsigned thread, unsigned request);

/* The request is a copy's read, and has found these values. Issues the write, as the next request. */
void model_copy_on(struct model *model, unsigned thread, unsigned request, const uint64_t *found);

enum hold_kind { HOLDS_NOT, HOLDS_UNTIL_ENTERED, HOLDS_UNTIL_DONE };

/* Whether the request keeps the thread from its next event. */
enum hold_kind request_holds(const struct model *model, unsigned thread, unsigned request);
/* One that does, or -1. It is to data only if they all are. */
int request_holding_thread(const struct model *model, unsigned thread);
/* An earlier load or atomic that must be done before a write-back can finish, or -1. */
int request_holding_write_back(const struct model *model, const struct thread_state *state, unsigned request);

/* Whether a write-back has to get GL2's dirty lines to memory. */
static inline bool write_back_flushes(const struct model *model, const struct request *request)
{
    return model->fine && request_uses(request, CACHE_GL2);
}
