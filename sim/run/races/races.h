/* Finds races and stale reads, by following what each wave has waited for and learnt from others. */
#pragma once

#include "sim/run/launch/launch.h"
#include "sim/run/observers/log.h"

struct race_observer *observe_races(struct gpu *gpu, const struct prepared_launch *launch,
                                    struct run_log *log);
/* The load has proved to be a poll in another way. */
void races_note_poll(struct race_observer *self, uint32_t statement);
