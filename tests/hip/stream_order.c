/* Epochs and clocks, beside a search of the whole graph of what waits for what. */
#include "sim/process/stream_order.h"

#include "tests/support/unit.h"

enum { STREAMS = 4, EVENTS = 2, TASKS = 40, ROUNDS = 300, ADDRESSES = 9000 };

static bool has_raced;

static bool note_race(const struct stream_conflict *conflict)
{
    has_raced = conflict;
    return false;
}

/* Each set has a bit for each task. */
struct order_trial {
    struct stream_order *order;
    struct stream_timeline *timelines[STREAMS];
    moment *events[EVENTS];
    uint64_t before_stream[STREAMS], before_event[EVENTS], before_host;
    struct trial_task {
        uint64_t start, end;
        enum stream_access_kind kind;
    } tasks[TASKS];
};

static void synchronise(struct order_trial *trial, GRand *random)
{
    unsigned stream = g_rand_int_range(random, 0, STREAMS), event = g_rand_int_range(random, 0, EVENTS);
    switch (g_rand_int_range(random, 0, 8)) {
    case 0:
    case 1:
        g_clear_pointer(&trial->events[event], g_array_unref);
        trial->events[event] = timeline_now(trial->timelines[stream]);
        trial->before_event[event] = trial->before_stream[stream];
        break;
    case 2:
    case 3:
        timeline_wait(trial->timelines[stream], trial->events[event]);
        trial->before_stream[stream] |= trial->before_event[event];
        break;
    case 4:
        host_follow(trial->timelines[stream]);
        trial->before_host |= trial->before_stream[stream];
        break;
    case 5:
        timeline_retire(trial->timelines[stream]);
        trial->timelines[stream] = timeline_new(trial->order, trial->events[event]);
        trial->before_stream[stream] = trial->before_event[event];
        break;
    default:
        break;
    }
}

static bool conflict(const struct trial_task *a, const struct trial_task *b)
{
    return a->start < b->end && b->start < a->end && ((a->kind | b->kind) & STREAM_WRITE) &&
           !(a->kind & b->kind & STREAM_SHARED_READ);
}

static bool perform(struct order_trial *trial, unsigned number, GRand *random)
{
    unsigned stream = g_rand_int_range(random, 0, STREAMS), start = g_rand_int_range(random, 0, ADDRESSES);
    struct trial_task *task = &trial->tasks[number];
    /* Half of them come back to a few places, so that later epochs replace earlier ones. */
    start = g_rand_boolean(random) ? start % 4 * 96 : start;
    *task =
        (struct trial_task){start, start + g_rand_int_range(random, 1, 2 << g_rand_int_range(random, 0, 12)),
                            g_rand_int_range(random, 0, STREAM_ACCESS_KINDS)};
    trial->before_stream[stream] |= trial->before_host | UINT64_C(1) << number;
    bool races = false;
    for (unsigned i = 0; i < number; i++)
        races |= !(trial->before_stream[stream] >> i & 1) && conflict(&trial->tasks[i], task);
    has_raced = false;
    timeline_begin_task(trial->timelines[stream]);
    timeline_access(trial->timelines[stream], task->start, task->end, (struct stream_access){task->kind},
                    note_race);
    ck_assert_int_eq(has_raced, races);
    return races;
}

TEST(a_task_races_exactly_when_an_unordered_one_conflicts)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned races = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        struct order_trial trial = {stream_order_new()};
        for (unsigned i = 0; i < STREAMS; i++)
            trial.timelines[i] = timeline_new(trial.order, NULL);
        for (unsigned i = 0; i < TASKS; i++) {
            synchronise(&trial, random);
            races += perform(&trial, i, random);
        }
        for (unsigned i = 0; i < EVENTS; i++)
            g_clear_pointer(&trial.events[i], g_array_unref);
        stream_order_free(trial.order);
    }
    ck_assert(races > ROUNDS && races < ROUNDS * TASKS * 2 / 3);
}

static bool is_first_half(struct timeline_point point, G_GNUC_UNUSED void *context)
{
    return point.epoch < ADDRESSES / 2;
}

TEST(the_history_keeps_only_what_can_still_race)
{
    struct access_history history = {0};
    for (uint64_t epoch = 0; epoch < ADDRESSES; epoch++)
        history_add(&history, (struct extent){4, 200}, (struct stream_access){0},
                    (struct timeline_point){1, epoch});
    ck_assert_uint_eq(history.count, 1);
    history_clear(&history);
    for (uint64_t epoch = 0, at = 0; epoch < ADDRESSES; epoch++, at += HISTORY_BLOCK_BYTES)
        history_add(&history, (struct extent){at, at + 1}, (struct stream_access){0},
                    (struct timeline_point){1, epoch});
    history_sweep(&history, is_first_half, NULL);
    ck_assert_uint_eq(history.count, ADDRESSES / 2);
    ck_assert_uint_eq(pages_count(&history.blocks), ADDRESSES / 2);
    history_clear(&history);
}
