#include "sim/run/races/quiet_reads.h"

enum { FIRST_CAPACITY = 8 };

void quiet_reads_clear(struct quiet_reads *quiet, unsigned wave_count)
{
    for (unsigned i = 0; i < wave_count; i++)
        g_free(quiet->users[i].reads);
    g_free(quiet->users);
}

bool quiet_reads_grow(struct lds_user *user)
{
    if (user->capacity == MAX_QUIET_READS)
        return false;
    user->capacity = MAX(FIRST_CAPACITY, 2 * user->capacity);
    user->reads = g_renew(struct quiet_read, user->reads, user->capacity);
    return true;
}

static void forget_up_to(struct lds_user *user, uint32_t tick)
{
    uint32_t count = user->count;
    while (count > 0 && user->reads[count - 1].tick > tick)
        count--;
    user->count -= count;
    if (count > 0)
        memmove(user->reads, user->reads + count, user->count * sizeof user->reads[0]);
}

void quiet_reads_settle(struct quiet_reads *quiet, const struct workgroup_order *group,
                        const struct knowledge *settled)
{
    quiet->writers = quiet->recorded = quiet->readers = quiet->updaters = 0;
    for (unsigned i = 0; i < group->wave_count; i++) {
        struct lds_user *user = &quiet->users[i];
        uint32_t done = group->published->marks[i].ticks[DONE_LDS];
        if (settled)
            forget_up_to(user, settled->marks[i].ticks[DONE_LDS]);
        quiet->writers |= (uint32_t)(user->last_write > done) << i;
        quiet->recorded |= (uint32_t)(user->last_recorded > done) << i;
        quiet->updaters |= (uint32_t)(user->last_atomic > done) << i;
        quiet->readers |= (uint32_t)(user->count > 0 && user->reads[user->count - 1].tick > done) << i;
    }
}

bool quiet_reads_add_atomic(struct quiet_reads *quiet, const struct wave_order *order,
                            const struct access_event *event)
{
    unsigned index = order->wave - order->group->first_wave;
    struct lds_user *user = &quiet->users[index];
    if (quiet->has_copies || ((quiet->recorded | quiet->readers) & ~(1U << index)) ||
        order->phase != order->group->published || order->is_in_window)
        return false;
    const struct mark *signal = knowledge_own_mark(order->phase, order->wave);
    struct quiet_read *last = user->count ? &user->reads[user->count - 1] : NULL;
    if (!last || last->pattern || last->statement != event->statement ||
        (signal && last->tick <= signal->ticks[ISSUED])) {
        if (user->count == user->capacity && !quiet_reads_grow(user))
            return false;
        last = &user->reads[user->count++];
        *last = (struct quiet_read){NULL, event->statement, .base = UINT32_MAX};
    }
    for (unsigned i = 0; i < event->footprint->count; i++) {
        last->base = MIN(last->base, event->footprint->extents[i].start);
        last->end = MAX(last->end, event->footprint->extents[i].end);
    }
    last->tick = user->last_atomic = event->tick;
    quiet->updaters |= 1U << index;
    return true;
}

static void record_reads(struct lds_user *user, uint32_t wave, struct shadow *shadow,
                         struct record_pool *pool)
{
    struct line_pieces pieces;
    for (const struct quiet_read *read = user->reads; read < user->reads + user->count; read++) {
        if (!read->pattern) {
            shadow_add_extent(
                shadow, pool, SPACE_LDS,
                &(struct record_site){read->statement, ACCESS_ATOMIC, SCOPE_CU, DONE_LDS, SITE_ATOMIC},
                (struct extent){read->base, read->end}, wave, read->tick);
            continue;
        }
        pieces_of(&pieces, read->pattern, read->base, NULL);
        for (const struct line_piece *piece = pieces.pieces; piece < pieces.pieces + pieces.count; piece++)
            shadow_add(pool, &shadow_line(shadow, SPACE_LDS, piece->line)->reads,
                       &(struct record_site){read->statement, ACCESS_LOAD, read->scope, DONE_LDS, read->flags,
                                             piece->spacing},
                       &(struct access_record){piece->bytes, read->tick, wave, piece->lane}, NULL);
    }
    user->count = 0;
}

void quiet_reads_disturb(struct quiet_reads *quiet, const struct wave_order *order, bool writes,
                         struct shadow *shadow, struct record_pool *pool)
{
    const struct workgroup_order *group = order->group;
    unsigned own = order->wave - group->first_wave;
    quiet->users[own].last_recorded = order->own.ticks[ISSUED];
    quiet->users[own].last_write = writes ? order->own.ticks[ISSUED] : quiet->users[own].last_write;
    quiet->recorded |= 1U << own;
    quiet->writers |= (uint32_t)writes << own;
    uint32_t disturbed = order->phase == group->published && !quiet->has_copies
                             ? quiet->updaters | (writes ? quiet->readers : 0)
                             : UINT32_MAX >> (32 - group->wave_count);
    disturbed &= quiet->has_copies ? UINT32_MAX : ~(1U << own);
    FOR_EACH_BIT(index, disturbed) {
        struct lds_user *user = &quiet->users[index];
        if (user->count == 0)
            continue;
        user->last_recorded = MAX(user->last_recorded, user->reads[user->count - 1].tick);
        user->last_write = MAX(user->last_write, user->last_atomic);
        record_reads(user, group->first_wave + index, shadow, pool);
    }
    quiet->writers |= quiet->updaters & disturbed;
    quiet->recorded |= (quiet->updaters | quiet->readers) & disturbed;
    quiet->readers &= ~disturbed;
    quiet->updaters &= ~disturbed;
}
