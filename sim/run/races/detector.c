#include "sim/run/races/detector.h"

#include "sim/scopes.h"

enum { MAX_FLAG_EXTENTS = 2 };

/* A word of global memory may have any number of readers. Those of a few workgroups stand for all. */
enum { GLOBAL_WAVES_KEPT = 6, GLOBAL_WAVES_KEPT_PER_WORKGROUP = 3 };

static bool reads_across_workgroups(const struct program *program)
{
    for (uint32_t i = 0; i < program->statement_count; i++) {
        const struct instruction *instruction = program->statements[i].instruction;
        enum action action = instruction->opcode->action;
        if ((action == ACTION_LOAD || action == ACTION_INVALIDATE ||
             action == ACTION_WRITE_BACK_INVALIDATE) &&
            instruction_scope(instruction) >= scope_beyond(CACHE_GL1))
            return true;
    }
    return false;
}

void detector_init(struct detector *detector, const struct program *program, unsigned waves_per_workgroup,
                   bool wgp_mode)
{
    *detector = (struct detector){
        .waves_per_workgroup = waves_per_workgroup,
        .wgp_mode = wgp_mode,
        .reads_across_workgroups = reads_across_workgroups(program),
        .lds_histories = {waves_per_workgroup, waves_per_workgroup, waves_per_workgroup},
        .global_histories = {waves_per_workgroup, GLOBAL_WAVES_KEPT, GLOBAL_WAVES_KEPT_PER_WORKGROUP},
    };
    conflicts_init(&detector->conflicts, program, waves_per_workgroup);
}

void detector_clear(struct detector *detector)
{
    conflicts_clear(&detector->conflicts);
    arena_clear(&detector->lds_histories.arena);
    arena_clear(&detector->global_histories.arena);
}

/* An access while it is being judged. */
struct judgement {
    struct detector *detector;
    const struct observed_access *access;
    struct touch touch;
    struct handover handover;
    uint64_t address;
};

/* Only an atomic or a scope shows in machine code that an access is meant to be atomic. */
static bool is_atomic_within(const struct touch *touch, enum scope scope)
{
    return touch->scope >= scope && (touch->kind == ACCESS_ATOMIC || touch->scope > SCOPE_CU);
}

static struct touch touch_of(const struct observed_access *observed)
{
    const struct access_form *form = observed->form;
    const struct access *access = observed->access;
    struct touch touch = {.kind = form->kind, .scope = form->scope};
    touch_sign(&touch, observed->order, observed->statement,
               detector_is_uniform(observed->footprint, access->size));
    touch.milestone = observed->space == SPACE_LDS ? DONE_LDS
                      : form->scalar               ? DONE_SCALAR
                      : form->returns              ? DONE_LOADS
                                                   : DONE_STORES;
    touch.flags |= form->scalar ? TOUCH_SCALAR : 0;
    if (is_atomic_within(&touch, observed->space == SPACE_LDS ? SCOPE_CU : scope_beyond(CACHE_GL1)))
        touch.flags |= TOUCH_ATOMIC_TO_ALL;
    if (form->kind != ACCESS_LOAD) {
        uint32_t word = access->data.word[0][__builtin_ctzll(access_lanes_in(access, observed->space))];
        touch.value = access->size < 4 ? word & ((1U << 8 * access->size) - 1) : word;
    }
    return touch;
}

static enum scope scope_between(const struct judgement *judgement, const struct touch *earlier)
{
    const struct detector *detector = judgement->detector;
    if (judgement->access->space == SPACE_LDS)
        return SCOPE_CU;
    if (earlier->wave / detector->waves_per_workgroup != judgement->access->order->workgroup)
        return scope_beyond(CACHE_GL1);
    bool through_scalar_cache = (earlier->flags | judgement->touch.flags) & TOUCH_SCALAR;
    return detector->wgp_mode || through_scalar_cache ? scope_beyond(CACHE_GL0) : SCOPE_CU;
}

static bool shows_complete(const struct mark *mark, const struct touch *touch)
{
    return mark && (touch->tick <= mark->ticks[touch->milestone] || touch->tick == mark->ticks[OBSERVED]);
}

static void note_conflict(struct judgement *judgement, const struct touch *earlier, enum conflict_kind kind,
                          const struct mark *mark)
{
    const struct order *order = judgement->access->order;
    bool awaits_flag = order->expected && order->expected->len > 0;
    struct conflict conflict = {
        .kind = kind,
        .space = judgement->access->space,
        .earlier = *earlier,
        .later = judgement->touch,
        .needed = scope_between(judgement, earlier),
        .address = judgement->address,
        .cycle = judgement->access->cycle,
        .release = mark ? mark->statement : NO_STATEMENT,
        .acquire = kind != CONFLICT_UNORDERED ? order->last_acquire
                   : awaits_flag              ? order->last_expected
                                              : NO_STATEMENT,
        .invalidate = order->last_invalidate,
        .gl0_is_fresh = shows_complete(clock_mark(order->fresh_gl0, earlier->wave), earlier),
        .gl1_is_fresh = shows_complete(clock_mark(order->fresh[SHARED_GL1], earlier->wave), earlier),
    };
    conflicts_add(&judgement->detector->conflicts, &conflict);
}

/* Whether a read is sure to see a write that is complete. */
static bool is_visible(const struct judgement *judgement, const struct touch *write, enum scope needed)
{
    const struct order *order = judgement->access->order;
    const struct touch *read = &judgement->touch;
    bool may_hit_first = read->scope < scope_beyond(CACHE_GL0);
    const struct clock *fresh = order->fresh[SHARED_GL1];
    if (read->flags & TOUCH_SCALAR) {
        if (!may_hit_first)
            return true;
        fresh = order->fresh[SHARED_SCALAR];
    } else if (read->scope >= needed || (read->kind == ACCESS_ATOMIC && !may_hit_first)) {
        return true;
    } else if (needed == scope_beyond(CACHE_GL0)) {
        fresh = order->fresh_gl0;
    } else if (may_hit_first && judgement->detector->wgp_mode) {
        fresh = order->fresh_gl0_and_gl1;
    }
    return shows_complete(clock_mark(fresh, write->wave), write);
}

/* A wave's own accesses stay in order, except that a scalar load does not follow its vector writes. */
static void judge_own(struct judgement *judgement, const struct touch *earlier, bool is_newest_write)
{
    const struct order *order = judgement->access->order;
    if (judgement->touch.kind == ACCESS_ATOMIC && earlier->kind == ACCESS_LOAD &&
        earlier->tick > order->barrier_tick)
        judgement->detector->conflicts.roles[earlier->statement] |= ROLE_GUESS;
    if (earlier->kind == ACCESS_STORE && earlier->tick > order->barrier_tick &&
        (earlier->value != judgement->touch.value || (earlier->flags & TOUCH_REWRITES)))
        judgement->touch.flags |= TOUCH_REWRITES;
    if ((judgement->touch.flags & TOUCH_SCALAR) && is_newest_write &&
        !(shows_complete(&order->own, earlier) && is_visible(judgement, earlier, SCOPE_CU)))
        note_conflict(judgement, earlier, CONFLICT_STALE, NULL);
}

/* Waves that all set a flag to one value agree on the outcome, in whatever order they do it. */
static bool set_the_same_flag(const struct touch *a, const struct touch *b)
{
    return a->kind == ACCESS_STORE && b->kind == ACCESS_STORE && (a->flags & b->flags & TOUCH_UNIFORM) &&
           !((a->flags | b->flags) & TOUCH_REWRITES) && a->value == b->value;
}

static void judge_pair(struct judgement *judgement, const struct touch *earlier, bool is_newest_write)
{
    const struct touch *touch = &judgement->touch;
    enum scope needed = scope_between(judgement, earlier);
    if (is_atomic_within(earlier, needed) && is_atomic_within(touch, needed))
        return;

    const struct mark *mark = clock_mark(judgement->access->order->known, earlier->wave);
    if (!shows_complete(mark, earlier) && order_wake(judgement->access->order))
        mark = clock_mark(judgement->access->order->known, earlier->wave);
    bool queues_behind = needed == SCOPE_CU && judgement->access->space == SPACE_GLOBAL && mark &&
                         earlier->tick <= mark->ticks[ENTERED];
    if (queues_behind || shows_complete(mark, earlier)) {
        if (is_newest_write && touch->kind != ACCESS_STORE && !is_visible(judgement, earlier, needed))
            note_conflict(judgement, earlier, CONFLICT_STALE, mark);
        return;
    }
    if (judgement->access->form->returns && earlier->kind != ACCESS_LOAD) {
        judgement->handover.acquires = judgement->handover.may_be_poll = true;
        if (is_newest_write)
            judgement->handover.value_written = earlier->value;
    }
    if (mark && earlier->tick <= mark->ticks[ISSUED])
        note_conflict(judgement, earlier, CONFLICT_UNWAITED, mark);
    else if (!set_the_same_flag(earlier, touch))
        note_conflict(judgement, earlier, CONFLICT_UNORDERED, NULL);
}

static void judge(void *context, struct history *history, unsigned bytes, uint64_t address)
{
    struct judgement *judgement = context;
    judgement->address = address;
    const struct touch *touch = &judgement->touch;
    enum walk walk = touch->kind == ACCESS_LOAD ? WALK_WRITES : WALK_ALL;
    if (touch->flags & TOUCH_ATOMIC_TO_ALL)
        walk = WALK_NOT_ATOMIC_TO_ALL;
    unsigned unwritten = bytes;
    for (history = history_first(history, walk); history; history = history->next[walk]) {
        const struct touch *earlier = &history->touch;
        bool writes = earlier->kind != ACCESS_LOAD;
        if (!(history->bytes & bytes) || (!writes && touch->kind == ACCESS_LOAD))
            continue;
        bool is_newest_write = writes && (history->bytes & unwritten);
        if (writes)
            unwritten &= ~history->bytes;
        if (earlier->wave == touch->wave)
            judge_own(judgement, earlier, is_newest_write);
        else
            judge_pair(judgement, earlier, is_newest_write);
    }
}

static void record_quiet_reads(struct shadow *shadow, struct lds_user *user)
{
    struct footprint footprint;
    for (const struct quiet_read *read = user->reads; read < user->reads + user->count; read++) {
        footprint.count = read->extent_count;
        for (unsigned i = 0; i < footprint.count; i++)
            footprint.extents[i] = (struct extent){read->extents[i].first, read->extents[i].last + 1};
        shadow_touch(shadow, &read->touch, &footprint, NULL, NULL);
    }
    user->count = 0;
}

/* Following every access as a possible flag would cost more than the rest of the run. Wide accesses and
 * histograms are left out. */
static bool may_be_flag(const struct judgement *judgement)
{
    const struct touch *touch = &judgement->touch;
    if (judgement->access->access->size > MAX_FLAG_BYTES)
        return touch->flags & TOUCH_ATOMIC_TO_ALL;
    if (touch->flags & TOUCH_UNIFORM)
        return true;
    if (judgement->access->space == SPACE_LDS) {
        bool is_scattered = judgement->access->footprint->count > MAX_FLAG_EXTENTS;
        const struct program *program = judgement->detector->conflicts.program;
        return !is_scattered || judgement->access->form->returns ||
               !g_str_has_prefix(program->statements[touch->statement].instruction->opcode->name, "ds_add_");
    }
    if (touch->flags & TOUCH_ATOMIC_TO_ALL)
        return judgement->detector->reads_across_workgroups || touch->kind == ACCESS_STORE ||
               touch_swaps(judgement->detector->conflicts.program, touch);
    return is_atomic_within(touch, SCOPE_CU) || !judgement->detector->wgp_mode;
}

struct handover detector_issue(struct detector *detector, const struct observed_access *access)
{
    struct touch first = touch_of(access);
    if (access->quiet) {
        if (first.kind == ACCESS_LOAD && quiet_reads_add(access->quiet, &first, access->footprint))
            return (struct handover){0};
        FOR_EACH_LANE(user, quiet_reads_disturb(access->quiet, &first))
            record_quiet_reads(access->shadow, &access->quiet->users[user]);
    }
    struct judgement judgement = {detector, access, first};
    shadow_touch(access->shadow, &judgement.touch, access->footprint, judge, &judgement);

    const struct touch *touch = &judgement.touch;
    struct handover handover = judgement.handover;
    if (may_be_flag(&judgement)) {
        handover.acquires |= access->form->returns && is_atomic_within(touch, SCOPE_CU);
        handover.extends = touch->kind == ACCESS_ATOMIC;
        if (touch->kind != ACCESS_LOAD)
            handover.release = order_release(
                access->order, access->space == SPACE_LDS ? THROUGH_LDS : THROUGH_GLOBAL, access->statement);
    }
    access->order->has_acquired |= handover.acquires;
    /* Scattered atomics meet thousands of waves, and are seldom locks unless an invalidate follows. */
    bool is_dormant = access->space == SPACE_GLOBAL && touch->kind == ACCESS_ATOMIC &&
                      (touch->flags & (TOUCH_ATOMIC_TO_ALL | TOUCH_UNIFORM)) == TOUCH_ATOMIC_TO_ALL;
    handover.expectation =
        (struct expectation){NULL, touch->milestone, touch->tick, touch->statement, is_dormant};
    return handover;
}

void detector_perform(struct handover *handover, struct order *order, struct shadow *shadow,
                      const struct footprint *footprint)
{
    if (handover->acquires)
        shadow_acquire(shadow, footprint, order, handover->expectation);
    if (handover->release)
        shadow_publish(shadow, footprint, handover->release, handover->extends);
    g_clear_pointer(&handover->release, release_unref);
}
