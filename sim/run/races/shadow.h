/* What the detector keeps for each word of one memory. */
#pragma once

#include "sim/run/memory/footprint.h"
#include "sim/run/memory/pages.h"
#include "sim/run/races/history.h"
#include "sim/run/races/order.h"

/* Zero all but `keeper` to start. */
struct shadow {
    struct history_keeper *keeper;
    struct pages histories;
    struct pages releases; /* What a read of the word acquires. */
};

/* Histories are handed back one by one only if their keeper has further use for them. */
void shadow_clear(struct shadow *shadow, bool keeper_lives_on);

/* Sees the history of some of the words that an access touches, before the access joins it. `bytes` has a bit
 * for each byte of those words that it touches, and `address` is the first of them. */
typedef void (*history_judge)(void *context, struct history *history, unsigned bytes, uint64_t address);

/* Adds the access to the histories of its words. Words that share a history are judged together. `judge` may
 * be NULL. */
void shadow_record(struct shadow *shadow, const struct access_record *record,
                   const struct access_footprint *footprint, history_judge judge, void *context);

/* The operation has read these words, so its wave is to expect what they publish. */
void shadow_acquire(struct shadow *shadow, const struct access_footprint *footprint, struct wave_order *order,
                    struct expectation expectation);
/* With `extends`, the words go on publishing what they did before, too. */
void shadow_publish(struct shadow *shadow, const struct access_footprint *footprint, struct release *release,
                    bool extends);
