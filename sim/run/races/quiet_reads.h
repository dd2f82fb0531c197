/* A shortcut. Most LDS reads come after a barrier that settles every write, and are themselves settled by the
 * next barrier before anything is written again. Such reads are only listed, by wave, and reach the shadow
 * only if a write comes that is not known to follow them. */
#pragma once

#include "sim/run/races/order.h"
#include "sim/run/races/shadow.h"

enum { MAX_QUIET_READS = 1024 };

struct quiet_read {
    const struct lane_pattern *pattern;
    uint32_t statement, tick;
    uint32_t base;
    uint8_t scope, flags;
};

struct lds_user {
    uint32_t last_write; /* A tick. */
    uint32_t count, capacity;
    struct quiet_read *reads;
};

/* One workgroup's. The sets have a bit for each wave with an access that the latest barrier has not settled.
 */
struct quiet_reads {
    uint32_t writers, readers;
    bool has_copies; /* Those stay in flight across barriers, so no read is quiet. */
    struct lds_user *users;
};

void quiet_reads_clear(struct quiet_reads *quiet, unsigned wave_count);
/* A barrier has opened. `settled` is a phase that every wave has passed, or NULL. */
void quiet_reads_settle(struct quiet_reads *quiet, const struct workgroup_order *group,
                        const struct knowledge *settled);
/* For a write: puts the reads that it may conflict with into the shadow. */
void quiet_reads_disturb(struct quiet_reads *quiet, const struct wave_order *order, struct shadow *shadow,
                         struct record_pool *pool);
bool quiet_reads_grow(struct lds_user *user);

/* A new entry in the wave's list, for the caller to fill in; NULL if a write may conflict with it, or if
 * there is no room. */
static inline struct quiet_read *quiet_reads_append(struct quiet_reads *quiet, const struct wave_order *order)
{
    unsigned index = order->wave - order->group->first_wave;
    struct lds_user *user = &quiet->users[index];
    if (quiet->has_copies || (quiet->writers & ~(1U << index)) || order->phase != order->group->published ||
        (user->count == user->capacity && !quiet_reads_grow(user)))
        return NULL;
    quiet->readers |= 1U << index;
    return &user->reads[user->count++];
}
