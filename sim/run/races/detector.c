#include "sim/run/races/detector.h"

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
            instruction_scope(instruction) >= scope_passing(memory_system_of(program->target), CACHE_GL1))
            return true;
    }
    return false;
}

void detector_init(struct detector *detector, const struct program *program, unsigned waves_per_workgroup,
                   bool wgp_mode)
{
    *detector = (struct detector){
        .waves_per_workgroup = waves_per_workgroup,
        .system = memory_system_of(program->target),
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
struct access_judgement {
    struct detector *detector;
    const struct observed_access *access;
    struct access_record record;
    struct handover handover;
    uint64_t address;
};

/* Only an atomic or a scope shows in machine code that an access is meant to be atomic. */
static bool is_atomic_within(const struct access_record *record, enum scope scope)
{
    return record->scope >= scope && (record->kind == ACCESS_ATOMIC || record->scope > SCOPE_CU);
}

static struct access_record record_of(const struct detector *detector, const struct observed_access *observed)
{
    const struct access_form *form = observed->form;
    const struct access *access = observed->access;
    const struct wave_order *order = observed->order;
    struct access_record record = {order->wave, order->own.ticks[ISSUED], observed->statement,
                                   .kind = form->kind, .scope = form->scope};
    bool is_uniform =
        observed->size <= MAX_FLAG_BYTES && footprint_is_uniform(observed->footprint, observed->size);
    record.flags = (order->is_in_window ? RECORD_IN_WINDOW : 0) |
                   (order->has_acquired ? RECORD_AFTER_ACQUIRE : 0) |
                   (order->barrier_tick ? RECORD_AFTER_BARRIER : 0) | (is_uniform ? RECORD_UNIFORM : 0);
    record.milestone = observed->space == SPACE_LDS ? DONE_LDS
                       : form->scalar               ? DONE_SCALAR
                       : form->returns              ? DONE_LOADS
                                                    : DONE_STORES;
    record.flags |= form->scalar ? RECORD_SCALAR : 0;
    if (is_atomic_within(&record, observed->space == SPACE_LDS ? SCOPE_CU
                                                               : scope_passing(detector->system, CACHE_GL1)))
        record.flags |= RECORD_ATOMIC_TO_ALL;
    if (form->kind != ACCESS_LOAD) {
        uint32_t word = access->data.word[0][__builtin_ctzll(access_lanes_in(access, observed->space))];
        record.value = access->size < 4 ? word & ((1U << 8 * access->size) - 1) : word;
    }
    return record;
}

static enum scope scope_between(const struct access_judgement *judgement, const struct access_record *earlier)
{
    const struct detector *detector = judgement->detector;
    if (judgement->access->space == SPACE_LDS)
        return SCOPE_CU;
    if (earlier->wave / detector->waves_per_workgroup != judgement->access->order->workgroup)
        return scope_passing(judgement->detector->system, CACHE_GL1);
    bool through_scalar_cache = (earlier->flags | judgement->record.flags) & RECORD_SCALAR;
    return detector->wgp_mode || through_scalar_cache ? scope_passing(judgement->detector->system, CACHE_GL0)
                                                      : SCOPE_CU;
}

static bool shows_complete(const struct mark *mark, const struct access_record *record)
{
    return mark && (record->tick <= mark->ticks[record->milestone] || record->tick == mark->ticks[OBSERVED]);
}

static void note_conflict(struct access_judgement *judgement, const struct access_record *earlier,
                          enum conflict_kind kind, const struct mark *mark)
{
    const struct wave_order *order = judgement->access->order;
    bool awaits_flag = order->expected && order->expected->len > 0;
    struct access_conflict conflict = {
        .kind = kind,
        .space = judgement->access->space,
        .earlier = *earlier,
        .later = judgement->record,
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
static bool is_visible(const struct access_judgement *judgement, const struct access_record *write,
                       enum scope needed)
{
    const struct wave_order *order = judgement->access->order;
    const struct access_record *read = &judgement->record;
    bool may_hit_first = read->scope < scope_passing(judgement->detector->system, CACHE_GL0);
    const struct clock *fresh = order->fresh[SHARED_GL1];
    if (read->flags & RECORD_SCALAR) {
        if (!may_hit_first)
            return true;
        fresh = order->fresh[SHARED_SCALAR];
    } else if (read->scope >= needed || (read->kind == ACCESS_ATOMIC && !may_hit_first)) {
        return true;
    } else if (needed == scope_passing(judgement->detector->system, CACHE_GL0)) {
        fresh = order->fresh_gl0;
    } else if (may_hit_first && judgement->detector->wgp_mode) {
        fresh = order->fresh_gl0_and_gl1;
    }
    return shows_complete(clock_mark(fresh, write->wave), write);
}

/* A wave's own accesses stay in order, except that a scalar load does not follow its vector writes. */
static void judge_own(struct access_judgement *judgement, const struct access_record *earlier,
                      bool is_newest_write)
{
    const struct wave_order *order = judgement->access->order;
    if (judgement->record.kind == ACCESS_ATOMIC && earlier->kind == ACCESS_LOAD &&
        earlier->tick > order->barrier_tick)
        judgement->detector->conflicts.roles[earlier->statement] |= ROLE_GUESS;
    if (earlier->kind == ACCESS_STORE && earlier->tick > order->barrier_tick &&
        (earlier->value != judgement->record.value || (earlier->flags & RECORD_REWRITES)))
        judgement->record.flags |= RECORD_REWRITES;
    if ((judgement->record.flags & RECORD_SCALAR) && is_newest_write &&
        !(shows_complete(&order->own, earlier) && is_visible(judgement, earlier, SCOPE_CU)))
        note_conflict(judgement, earlier, CONFLICT_STALE, NULL);
}

/* Waves that all set a flag to one value agree on the outcome, in whatever order they do it. */
static bool set_the_same_flag(const struct access_record *a, const struct access_record *b)
{
    return a->kind == ACCESS_STORE && b->kind == ACCESS_STORE && (a->flags & b->flags & RECORD_UNIFORM) &&
           !((a->flags | b->flags) & RECORD_REWRITES) && a->value == b->value;
}

static void judge_pair(struct access_judgement *judgement, const struct access_record *earlier,
                       bool is_newest_write)
{
    const struct access_record *record = &judgement->record;
    enum scope needed = scope_between(judgement, earlier);
    if (is_atomic_within(earlier, needed) && is_atomic_within(record, needed))
        return;

    const struct mark *mark = clock_mark(judgement->access->order->known, earlier->wave);
    if (!shows_complete(mark, earlier) && order_wake(judgement->access->order))
        mark = clock_mark(judgement->access->order->known, earlier->wave);
    bool queues_behind = needed == SCOPE_CU && judgement->access->space == SPACE_GLOBAL && mark &&
                         earlier->tick <= mark->ticks[ENTERED];
    if (queues_behind || shows_complete(mark, earlier)) {
        if (is_newest_write && record->kind != ACCESS_STORE && !is_visible(judgement, earlier, needed))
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
    else if (!set_the_same_flag(earlier, record))
        note_conflict(judgement, earlier, CONFLICT_UNORDERED, NULL);
}

static void judge(void *context, struct history *history, unsigned bytes, uint64_t address)
{
    struct access_judgement *judgement = context;
    judgement->address = address;
    const struct access_record *record = &judgement->record;
    enum walk walk = record->kind == ACCESS_LOAD ? WALK_WRITES : WALK_ALL;
    if (record->flags & RECORD_ATOMIC_TO_ALL)
        walk = WALK_NOT_ATOMIC_TO_ALL;
    unsigned unwritten = bytes;
    for (history = history_first(history, walk); history; history = history->next[walk]) {
        const struct access_record *earlier = &history->record;
        bool writes = earlier->kind != ACCESS_LOAD;
        if (!(history->bytes & bytes) || (!writes && record->kind == ACCESS_LOAD))
            continue;
        bool is_newest_write = writes && (history->bytes & unwritten);
        if (writes)
            unwritten &= ~history->bytes;
        if (earlier->wave == record->wave)
            judge_own(judgement, earlier, is_newest_write);
        else
            judge_pair(judgement, earlier, is_newest_write);
    }
}

static void record_quiet_reads(struct shadow *shadow, struct lds_user *user)
{
    struct access_footprint footprint;
    for (const struct quiet_read *read = user->reads; read < user->reads + user->count; read++) {
        footprint.count = read->extent_count;
        for (unsigned i = 0; i < footprint.count; i++)
            footprint.extents[i] = (struct extent){read->extents[i].first, read->extents[i].last + 1};
        shadow_record(shadow, &read->record, &footprint, NULL, NULL);
    }
    user->count = 0;
}

/* Following every access as a possible flag would cost more than the rest of the run. Wide accesses and
 * histograms are left out. */
static bool may_be_flag(const struct access_judgement *judgement)
{
    const struct access_record *record = &judgement->record;
    if (judgement->access->size > MAX_FLAG_BYTES)
        return record->flags & RECORD_ATOMIC_TO_ALL;
    if (record->flags & RECORD_UNIFORM)
        return true;
    if (judgement->access->space == SPACE_LDS) {
        bool is_scattered = judgement->access->footprint->count > MAX_FLAG_EXTENTS;
        const struct opcode *opcode =
            judgement->detector->conflicts.program->statements[record->statement].instruction->opcode;
        return !is_scattered || judgement->access->form->returns || opcode->unit != UNIT_DS ||
               opcode->operation != STEM_ADD;
    }
    if (record->flags & RECORD_ATOMIC_TO_ALL)
        return judgement->detector->reads_across_workgroups || record->kind == ACCESS_STORE ||
               record_swaps(judgement->detector->conflicts.program, record);
    return is_atomic_within(record, SCOPE_CU) || !judgement->detector->wgp_mode;
}

struct handover detector_issue(struct detector *detector, const struct observed_access *access)
{
    struct access_record first = record_of(detector, access);
    if (access->quiet) {
        if (first.kind == ACCESS_LOAD && quiet_reads_add(access->quiet, &first, access->footprint))
            return (struct handover){0};
        FOR_EACH_LANE(user, quiet_reads_disturb(access->quiet, &first))
            record_quiet_reads(access->shadow, &access->quiet->users[user]);
    }
    struct access_judgement judgement = {detector, access, first};
    shadow_record(access->shadow, &judgement.record, access->footprint, judge, &judgement);

    const struct access_record *record = &judgement.record;
    struct handover handover = judgement.handover;
    if (may_be_flag(&judgement)) {
        handover.acquires |= access->form->returns && is_atomic_within(record, SCOPE_CU);
        handover.extends = record->kind == ACCESS_ATOMIC;
        if (record->kind != ACCESS_LOAD)
            handover.release = order_release(
                access->order, access->space == SPACE_LDS ? THROUGH_LDS : THROUGH_GLOBAL, access->statement);
    }
    access->order->has_acquired |= handover.acquires;
    /* Scattered atomics meet thousands of waves, and are seldom locks unless an invalidate follows. */
    bool is_dormant = access->space == SPACE_GLOBAL && record->kind == ACCESS_ATOMIC &&
                      (record->flags & (RECORD_ATOMIC_TO_ALL | RECORD_UNIFORM)) == RECORD_ATOMIC_TO_ALL;
    handover.expectation =
        (struct expectation){NULL, record->milestone, record->tick, record->statement, is_dormant};
    return handover;
}

void detector_perform(struct handover *handover, struct wave_order *order, struct shadow *shadow,
                      const struct access_footprint *footprint)
{
    if (handover->acquires)
        shadow_acquire(shadow, footprint, order, handover->expectation);
    if (handover->release)
        shadow_publish(shadow, footprint, handover->release, handover->extends);
    g_clear_pointer(&handover->release, release_unref);
}
