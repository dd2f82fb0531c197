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
    quiet->writers = quiet->readers = 0;
    for (unsigned i = 0; i < group->wave_count; i++) {
        struct lds_user *user = &quiet->users[i];
        uint32_t done = group->published->marks[i].ticks[DONE_LDS];
        if (settled)
            forget_up_to(user, settled->marks[i].ticks[DONE_LDS]);
        quiet->writers |= (uint32_t)(user->last_write > done) << i;
        quiet->readers |= (uint32_t)(user->count > 0 && user->reads[user->count - 1].tick > done) << i;
    }
}

static void record_reads(struct lds_user *user, uint32_t wave, struct shadow *shadow,
                         struct record_pool *pool)
{
    struct line_pieces pieces;
    for (const struct quiet_read *read = user->reads; read < user->reads + user->count; read++) {
        pieces_of(&pieces, read->pattern, read->base, NULL);
        for (const struct line_piece *piece = pieces.pieces; piece < pieces.pieces + pieces.count; piece++)
            shadow_add(pool, &shadow_line(shadow, SPACE_LDS, piece->line)->reads,
                       &(struct record_site){read->statement, ACCESS_LOAD, read->scope, DONE_LDS, read->flags,
                                             piece->spacing},
                       &(struct access_record){piece->bytes, read->tick, wave, piece->lane}, NULL);
    }
    user->count = 0;
}

void quiet_reads_disturb(struct quiet_reads *quiet, const struct wave_order *order, struct shadow *shadow,
                         struct record_pool *pool)
{
    const struct workgroup_order *group = order->group;
    unsigned own = order->wave - group->first_wave;
    quiet->users[own].last_write = order->own.ticks[ISSUED];
    quiet->writers |= 1U << own;
    uint32_t disturbed = order->phase == group->published && !quiet->has_copies
                             ? quiet->readers
                             : UINT32_MAX >> (32 - group->wave_count);
    FOR_EACH_BIT(index, quiet->has_copies ? disturbed : disturbed & ~(1U << own))
        if (quiet->users[index].count > 0)
            record_reads(&quiet->users[index], group->first_wave + index, shadow, pool);
    quiet->readers &= 1U << own;
}
