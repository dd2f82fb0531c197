/* Follows unwritten bits between registers and memory. */
#pragma once

#include "sim/run/unwritten/state.h"

/* The wave is about to issue the subject. */
void accesses_follow(struct unwritten_observer *self, struct gpu_wave *wave, struct trial_subject *subject,
                     struct moved_registers moved);

/* The observer's hooks. Writes count from when they are issued, and loads from when they are performed, so
 * that a load that is in flight at the same time as a store is not blamed. */
void accesses_write_issued(struct observer *observer, const struct access_event *event);
void accesses_performed(struct observer *observer, const struct access_event *event);
