/* The workgroup's barrier, which waves pass as soon as they can, and gfx1250's named and cluster barriers.
 * Those count signals from whichever waves, so the order of their instructions matters, and each is a
 * request. */
#pragma once

#include "sim/litmus/model/model.h"

/* Among the `queues` of a location_use. Sharing a bit with a location only costs some reduction. */
#define USES_BARRIER LOCATION_BIT(LITMUS_MAX_LOCATIONS - 1)
#define USES_CLUSTER LOCATION_BIT(LITMUS_MAX_LOCATIONS - 2) /* It may depend on a wave's ending. */

/* To the workgroup's barrier. */
void barrier_signal_workgroup(struct model *model, unsigned thread, uint32_t statement);
/* A thread of the workgroup that its barrier still waits for, or -1. */
int thread_holding_barrier(const struct model *model, unsigned thread);
/* Opens those that the thread's signals or its ending have completed. */
void model_complete_barriers(struct model *model, unsigned thread);

uint64_t barrier_request_uses(const struct request *request);
/* Whether it is a wait for a barrier that has not opened. */
bool barrier_request_waits(const struct model *model, unsigned thread, const struct request *request);
/* The model's `value_read` says whether that opened a barrier. */
void barrier_request_execute(struct model *model, unsigned thread, const struct request *request);
