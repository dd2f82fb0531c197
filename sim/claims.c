#include "sim/claims.h"

static inline void mark_claim(struct scoreboard *board, const struct claim *claim, bool is_held)
{
    unsigned end = claim->reg + claim->count;
    board->shares_registers |= registers_assign(board->unwritable, claim->reg, end, is_held) && is_held;
    board->holds_registers |= is_held && claim->count;
    if (!is_held || claim->hold == HOLD_RESULTS)
        registers_assign(board->unreadable, claim->reg, end, is_held);
}

void claims_refresh(struct scoreboard *board)
{
    board->holds_registers = board->shares_registers = false;
    memset(board->unreadable, 0, sizeof board->unreadable);
    memset(board->unwritable, 0, sizeof board->unwritable);
    for (uint32_t i = 0; i < board->count; i++)
        mark_claim(board, &board->claims[i], true);
}

static void reserve(struct scoreboard *board, uint32_t count)
{
    if (count > board->capacity) {
        board->capacity = MAX(count, board->capacity * 2);
        board->claims = g_renew(struct claim, board->claims, board->capacity);
    }
}

void scoreboard_clear(struct scoreboard *board)
{
    g_free(board->claims);
    *board = (struct scoreboard){0};
}

void scoreboard_free(void *board)
{
    scoreboard_clear(board);
    g_free(board);
}

void scoreboard_copy(struct scoreboard *to, const struct scoreboard *from)
{
    reserve(to, from->count);
    struct claim *claims = to->claims;
    uint32_t capacity = to->capacity;
    *to = *from;
    to->claims = claims;
    to->capacity = capacity;
    if (from->count)
        memcpy(claims, from->claims, from->count * sizeof *claims);
}

/* Claims that agree from `reg` to `done_stream` differ only in age, and the youngest stands for both. */
bool claims_are_alike(const struct claim *a, const struct claim *b)
{
    return memcmp(&a->reg, &b->reg, offsetof(struct claim, age) - offsetof(struct claim, reg)) == 0 &&
           a->barrier == b->barrier;
}

static void append(struct scoreboard *board, const struct claim *claim)
{
    reserve(board, board->count + 1);
    board->claims[board->count++] = *claim;
    mark_claim(board, claim, true);
}

static bool make_as_young(struct claim *kept, const struct claim *other)
{
    bool changed = other->age < kept->age || other->done_age < kept->done_age ||
                   other->other_age < kept->other_age || (kept->superseded & ~other->superseded);
    kept->superseded &= other->superseded;
    kept->other_age = MIN(kept->other_age, other->other_age);
    if (other->statement != kept->statement || other->last_cause) {
        uint32_t last = MAX(claim_last_cause(kept), claim_last_cause(other));
        changed |= last != kept->last_cause && kept->count;
        kept->last_cause = last;
    }
    if (other->age < kept->age)
        kept->statement = other->statement;
    kept->age = MIN(kept->age, other->age);
    kept->done_age = MIN(kept->done_age, other->done_age);
    return changed;
}

void claims_add(struct scoreboard *board, const struct claim *claim)
{
    g_assert(claim->count == 0 || claim->reg + claim->count <= REG_COUNT);
    if (claim->count == 0 || claim->count > MOST_REGISTERS_TESTED ||
        registers_in(board->unwritable, claim->reg, claim->count))
        for (uint32_t i = board->count; i-- > 0;)
            if (claims_are_alike(&board->claims[i], claim)) {
                board->claims[i] = *claim;
                return;
            }
    append(board, claim);
}

bool scoreboard_join(struct scoreboard *into, const struct scoreboard *from)
{
    bool changed = (from->expert_mode && !into->expert_mode) || (from->indexes_vgprs && !into->indexes_vgprs);
    uint8_t uncertain = into->uncertain_msbs | from->uncertain_msbs | (into->vgpr_msbs ^ from->vgpr_msbs);
    changed |= uncertain != into->uncertain_msbs;
    into->uncertain_msbs = uncertain;
    into->indexes_vgprs |= from->indexes_vgprs;
    into->expert_mode |= from->expert_mode;
    /* The two lists are mostly in the same order, so each search starts where the last one ended. */
    uint32_t known = into->count, at = 0;
    for (uint32_t i = 0; i < from->count; i++) {
        uint32_t tried = 0;
        for (; tried < known && !claims_are_alike(&into->claims[at], &from->claims[i]); tried++)
            at = at + 1 == known ? 0 : at + 1;
        if (tried < known)
            changed |= make_as_young(&into->claims[at], &from->claims[i]);
        else
            append(into, &from->claims[i]);
    }
    return changed || into->count > known;
}

/* Drops each `claim` that meets the condition. That leaves the register sets too large, until a search that
 * finds nothing refreshes them. */
#define DROP_CLAIMS(board, condition)                                                                       \
    do {                                                                                                    \
        uint32_t kept = 0;                                                                                  \
        for (struct claim *claim = (board)->claims, *end = (board)->count ? claim + (board)->count : claim; \
             claim < end; claim++)                                                                          \
            if (!(condition))                                                                               \
                (board)->claims[kept++] = *claim;                                                           \
        (board)->count = kept;                                                                              \
    } while (0)

void claims_drop_if(struct scoreboard *board, claim_test test, const void *context)
{
    DROP_CLAIMS(board, test(claim, context));
}

void claims_drop_streams(struct scoreboard *board, uint64_t streams)
{
    DROP_CLAIMS(board, streams >> claim->stream & 1);
}

/* LLVM takes a flat load to be complete once vmcnt is full of younger accesses. If those are flat too and go
 * to LDS, the guide lets them overtake it. */
static void dispute_old_flats(struct scoreboard *board, unsigned limit)
{
    for (uint32_t i = 0; i < board->count; i++) {
        struct claim *claim = &board->claims[i];
        if (claim->stream != STREAM_FLAT_VM || !claim->count)
            continue;
        claim->other_age += claim->other_age < limit;
        if (claim->other_age == limit)
            claim->detail |= DETAIL_DISPUTED;
    }
}

void claims_age(struct scoreboard *board, const struct counter_rules *rules, enum stream stream)
{
    if (stream == STREAM_FLAT_VM || (stream == STREAM_LOAD && rules->target->family == FAMILY_GFX9))
        dispute_old_flats(board, rules->streams[stream].limit);
    if (!rules->streams[stream].ordered)
        return;
    unsigned limit = rules->streams[stream].limit;
    /* A flat access may be overtaken only by the other kind of memory, whose share the other counter covers.
     * So it is complete here once the counter could not hold it beside the younger ones that are not flat. */
    enum stream flat = stream == STREAM_LOAD  ? STREAM_FLAT_VM
                       : stream == STREAM_LDS ? STREAM_FLAT_LGKM
                                              : stream;
    bool any_complete = false;
    for (uint32_t i = 0; i < board->count; i++) {
        struct claim *claim = &board->claims[i];
        if (claim->stream == stream)
            any_complete |= ++claim->age >= limit;
        else if (claim->done_stream == stream || claim->stream == flat)
            any_complete |= ++claim->done_age >= limit;
    }
    if (any_complete)
        DROP_CLAIMS(board, claim->stream == stream
                               ? claim->age >= limit
                               : (claim->done_stream == stream || claim->stream == flat) &&
                                     claim->done_age >= limit);
}

static bool holds_vmem_sources(const struct claim *claim)
{
    return claim->stream == STREAM_SOURCES_FLAT || claim->stream == STREAM_SOURCES_BUFFER;
}

static enum stream other_stream(const struct claim *claim)
{
    return claim->done_stream == STREAM_LOAD ? STREAM_STORE : STREAM_LOAD;
}

void claims_age_sources(struct scoreboard *board, enum stream stream)
{
    for (uint32_t i = 0; i < board->count; i++) {
        struct claim *claim = &board->claims[i];
        claim->other_age += (claim->stream == STREAM_REPLAY_VMEM || holds_vmem_sources(claim)) &&
                            other_stream(claim) == stream && claim->other_age < WAIT_NONE - 1;
    }
}

void claims_dispute_sources(struct scoreboard *board, const struct wait *wait)
{
    for (uint32_t i = 0; i < board->count; i++) {
        struct claim *claim = &board->claims[i];
        if (holds_vmem_sources(claim) && claim->age >= wait->count[COUNTER_X])
            claim->detail |= DETAIL_DISPUTED;
    }
}

static bool is_overtaken(const struct wait *wait, const struct claim *claim)
{
    return claim->stream != STREAM_FLAT_VM &&
           claim->other_age > wait->count[other_stream(claim) == STREAM_STORE ? COUNTER_STORE : COUNTER_LOAD];
}

/* An unordered stream's claims stay at age 0, so only a wait for 0 retires them. */
static bool retires(const struct wait *wait, const struct counter_rules *rules, unsigned stream, unsigned age)
{
    return stream != STREAM_COUNT && age >= wait->count[rules->streams[stream].counter];
}

void scoreboard_wait(struct scoreboard *board, const struct counter_rules *rules, const struct wait *wait)
{
    uint32_t kept = 0, count = board->count;
    unsigned held = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct claim *claim = &board->claims[i];
        if (retires(wait, rules, claim->stream, claim->age) ||
            retires(wait, rules, claim->done_stream, claim->done_age) ||
            (claim->other_age && is_overtaken(wait, claim))) {
            mark_claim(board, claim, false);
        } else {
            held |= claim->count;
            board->claims[kept++] = *claim;
        }
    }
    board->count = kept;
    board->holds_registers = held;
    if (kept < count && board->shares_registers)
        claims_refresh(board);
}

void claim_mend(const struct claim *claim, const struct counter_rules *rules, struct wait *wait)
{
    wait_tighten(wait, rules->streams[claim->stream].counter, claim->age);
}
