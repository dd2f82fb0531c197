#include "sim/run/races/quiet_reads.h"

enum { FIRST_CAPACITY = 8 };

struct quiet_reads *quiet_reads_new(uint32_t first_wave, unsigned wave_count)
{
    struct quiet_reads *quiet = g_malloc0(sizeof *quiet + wave_count * sizeof quiet->users[0]);
    quiet->first_wave = first_wave;
    quiet->wave_count = wave_count;
    return quiet;
}

void quiet_reads_free(struct quiet_reads *quiet)
{
    for (unsigned i = 0; i < quiet->wave_count; i++)
        g_free(quiet->users[i].reads);
    clock_unref(quiet->unpacked);
    g_free(quiet);
}

/* By user: how far the knower knows its LDS operations to be complete. Good until the next call. */
static const uint32_t *known_done(struct quiet_reads *quiet, const struct lds_user *knower)
{
    if (quiet->unpacked != knower->order->known) {
        clock_assign(&quiet->unpacked, knower->order->known);
        for (unsigned i = 0; i < quiet->wave_count; i++) {
            const struct mark *mark = clock_mark(quiet->unpacked, quiet->first_wave + i);
            quiet->done[i] = mark ? mark->ticks[DONE_LDS] : 0;
        }
    }
    return quiet->done;
}

static bool knows_every_write(struct quiet_reads *quiet, const struct lds_user *user)
{
    const uint32_t *done = known_done(quiet, user);
    for (unsigned i = 0; i < quiet->wave_count; i++)
        if (&quiet->users[i] != user && quiet->users[i].last_write > done[i])
            return false;
    return true;
}

/* No write can conflict any longer with reads that every other wave knows to be complete. */
static void forget_settled(const struct quiet_reads *quiet, struct lds_user *user)
{
    uint32_t settled = UINT32_MAX, count = 0;
    const struct clock *asked = NULL;
    for (const struct lds_user *other = quiet->users; other < quiet->users + quiet->wave_count; other++)
        if (other != user && other->order && (!asked || other->order->known != asked)) {
            asked = other->order->known;
            const struct mark *mark = clock_mark(asked, user->order->wave);
            settled = MIN(settled, mark ? mark->ticks[DONE_LDS] : 0);
        }
    while (count < user->count && user->reads[count].record.tick <= settled)
        count++;
    user->count -= count;
    memmove(user->reads, user->reads + count, user->count * sizeof user->reads[0]);
}

bool quiet_reads_prepare(struct quiet_reads *quiet, struct lds_user *user)
{
    if (user->writes_seen != quiet->writes || user->acquires_seen != user->order->acquires) {
        user->is_quiet = knows_every_write(quiet, user);
        user->writes_seen = quiet->writes;
        user->acquires_seen = user->order->acquires;
        if (user->is_quiet && user->count > 0)
            forget_settled(quiet, user);
    }
    if (!user->is_quiet || user->count == MAX_QUIET_READS)
        return false;
    if (user->count == user->capacity) {
        user->capacity = MAX(FIRST_CAPACITY, 2 * user->capacity);
        user->reads = g_renew(struct quiet_read, user->reads, user->capacity);
    }
    return true;
}

bool quiet_reads_add(struct quiet_reads *quiet, const struct access_record *record,
                     const struct access_footprint *footprint)
{
    const struct wave_order *order = quiet->users[record->wave - quiet->first_wave].order;
    struct quiet_read *read = footprint->count <= MAX_QUIET_EXTENTS ? quiet_reads_append(quiet, order) : NULL;
    if (!read)
        return false;
    read->record = *record;
    read->extent_count = footprint->count;
    for (unsigned i = 0; i < footprint->count; i++) {
        read->extents[i].first = footprint->extents[i].start;
        read->extents[i].last = footprint->extents[i].end - 1;
    }
    return true;
}

uint32_t quiet_reads_disturb(struct quiet_reads *quiet, const struct access_record *record)
{
    unsigned own = record->wave - quiet->first_wave;
    struct lds_user *user = &quiet->users[own];
    /* A wave's reads must reach a history in order, and an atomic looks there for the load that it follows.
     */
    uint32_t disturbed = record->kind != ACCESS_STORE && user->count > 0 ? 1U << own : 0;
    if (record->kind == ACCESS_LOAD)
        return disturbed;
    user->last_write = record->tick;
    quiet->writes++;
    const uint32_t *done = known_done(quiet, user);
    for (unsigned i = 0; i < quiet->wave_count; i++) {
        const struct lds_user *other = &quiet->users[i];
        if (i != own && other->count > 0 && other->reads[other->count - 1].record.tick > done[i])
            disturbed |= 1U << i;
    }
    return disturbed;
}
