/* A shortcut. Most LDS reads come after a barrier that settles every write, and are themselves settled by the
 * next barrier before anything is written again. Such reads are only listed, by wave, and reach the shadow
 * only if a write comes that is not known to follow them.
 *
 * A hopeful detector lists atomics too, while nothing else is going on in LDS. It takes them to reach every
 * byte from their lowest to their highest, which at worst costs a replay. */
#pragma once

#include "sim/run/machine/observer.h"
#include "sim/run/races/order/order.h"
#include "sim/run/races/shadow.h"

enum { MAX_QUIET_READS = 1024 };

struct quiet_read {
    const struct lane_pattern *pattern; /* NULL for atomics, which reach from `base` to `end`. */
    uint32_t statement, tick;
    uint32_t base, end;
    uint8_t scope, flags;
};

struct lds_user {
    uint32_t last_write, last_recorded, last_atomic; /* Ticks. */
    uint32_t count, capacity;
    struct quiet_read *reads;
};

/* One workgroup's. A set has a bit for each wave with an access that the latest barrier has not settled. */
struct quiet_reads {
    uint32_t writers, recorded; /* These accesses are in the shadow, */
    uint32_t readers, updaters; /* and these are listed. */
    bool has_copies;            /* Those stay in flight across barriers, so no read is quiet. */
    struct lds_user *users;
};

void quiet_reads_clear(struct quiet_reads *quiet, unsigned wave_count);
/* A barrier has opened. `settled` is a phase that every wave has passed, or NULL. */
void quiet_reads_settle(struct quiet_reads *quiet, const struct workgroup_order *group,
                        const struct knowledge *settled);
/* For an access that goes into the shadow: puts there first the listed ones that it may conflict with. */
void quiet_reads_disturb(struct quiet_reads *quiet, const struct wave_order *order, bool writes,
                         struct shadow *shadow, struct record_pool *pool);

/* False if another kind of access may conflict with it, or if there is no room. */
bool quiet_reads_add_atomic(struct quiet_reads *quiet, const struct wave_order *order,
                            const struct access_event *event);

bool quiet_reads_grow(struct lds_user *user);

/* A new entry in the wave's list, for the caller to fill in; NULL if a write may conflict with it, or if
 * there is no room. */
static inline struct quiet_read *quiet_reads_append(struct quiet_reads *quiet, const struct wave_order *order)
{
    unsigned index = order->wave - order->group->first_wave;
    struct lds_user *user = &quiet->users[index];
    if (quiet->has_copies || ((quiet->writers | quiet->updaters) & ~(1U << index)) ||
        order->phase != order->group->published || (user->count == user->capacity && !quiet_reads_grow(user)))
        return NULL;
    quiet->readers |= 1U << index;
    return &user->reads[user->count++];
}
