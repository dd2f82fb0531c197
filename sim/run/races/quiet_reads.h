/* Most LDS reads come after a barrier that settles every write, and are themselves settled by the next
 * barrier before anything is written again. Such reads are only listed, by wave, and reach the words'
 * histories only if a write comes that is not known to follow them. */
#pragma once

#include "sim/run/memory/footprint.h"
#include "sim/run/races/history.h"
#include "sim/run/races/order.h"

enum { MAX_QUIET_EXTENTS = 4, MAX_QUIET_READS = 256, MAX_LDS_USERS = 32 };

struct quiet_extent {
    uint16_t first, last;
};

struct quiet_read {
    struct access_record record;
    uint32_t extent_count;
    struct quiet_extent extents[MAX_QUIET_EXTENTS];
};

struct lds_user {
    const struct wave_order *order; /* NULL once the wave has ended. */
    uint32_t last_write;            /* A tick. */
    /* Whether it knows every write to be complete, as of these counts of writes and of its own acquires. */
    bool is_quiet;
    uint64_t writes_seen, acquires_seen;
    struct quiet_read *reads;
    uint32_t count, capacity;
};

/* One workgroup's. */
struct quiet_reads {
    uint32_t first_wave;
    unsigned wave_count;
    uint64_t writes;
    /* A clock, and each user's DONE_LDS in it. After a barrier every wave holds the same one. */
    struct clock *unpacked;
    uint32_t done[MAX_LDS_USERS];
    struct lds_user users[];
};

/* The caller then gives each user its `order`. */
struct quiet_reads *quiet_reads_new(uint32_t first_wave, unsigned wave_count);
void quiet_reads_free(struct quiet_reads *quiet);

/* False if a write may conflict with the user's next read, or its list can grow no longer. */
bool quiet_reads_prepare(struct quiet_reads *quiet, struct lds_user *user);

/* A new entry in the wave's list, for the caller to fill in; NULL where quiet_reads_prepare is false. */
static inline struct quiet_read *quiet_reads_append(struct quiet_reads *quiet, const struct wave_order *order)
{
    struct lds_user *user = &quiet->users[order->wave - quiet->first_wave];
    bool is_ready = user->writes_seen == quiet->writes && user->acquires_seen == order->acquires &&
                    user->is_quiet && user->count < user->capacity;
    return is_ready || quiet_reads_prepare(quiet, user) ? &user->reads[user->count++] : NULL;
}

/* Lists the read and returns true, if no write can conflict with it and there is room. */
bool quiet_reads_add(struct quiet_reads *quiet, const struct access_record *record,
                     const struct access_footprint *footprint);

/* For an access that was not listed. Returns a bit for each user whose list must go into the histories first.
 */
uint32_t quiet_reads_disturb(struct quiet_reads *quiet, const struct access_record *record);
