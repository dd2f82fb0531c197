/* An `if` that only does arithmetic is a select, whether the compiler made it one or masked lanes off. So
 * bits that hold nothing may decide it, and then its results hold nothing either. */
#pragma once

#include "sim/run/unwritten/state.h"

/* The wave's statement has set EXEC by such bits, in these lanes. False if more than a choice follows. */
bool choice_begin(struct unwritten_observer *self, struct gpu_wave *wave, uint64_t lanes,
                  struct unwritten_origin origin);
/* After each instruction that the observer sees while the wave is in a choice. */
void choice_follow(struct unwritten_observer *self, struct gpu_wave *wave);
