#include "sim/run/liveness/spins.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Short spins are simulated in full. Only the last trips before a sleep have their registers compared. */
enum { TRIPS_BEFORE_SLEEP = 8, TRIPS_COMPARED = 2 };
enum { BLOCK_SHIFT = 6 };

struct spins {
    struct observer observer;
    const struct loop_watch *watch;
    GHashTable *sleepers; /* By block of memory: a GQueue of the waves that poll a word there. */
};

/* A wave's note: the wave as it last came to an access that may be a poll, and what that access then did. */
struct spin {
    uint32_t statement, outside_steps;
    uint32_t trips; /* In a row, with no other outside step. */
    uint64_t cycle, period;
    uint64_t registers; /* A hash. */
    bool has_polled;    /* It has read one word, and left that as it was: */
    uint8_t size;
    uint64_t address, value;
    bool is_scout; /* It was woken ahead of others, whom its poll wakes unless it takes the lock. */
};

static struct spin *spin_of(const struct spins *spins, const struct gpu_wave *wave)
{
    return wave->notes[spins->observer.slot];
}

static uint64_t value_polled(const struct spins *spins, const struct spin *spin)
{
    uint64_t value = 0;
    memory_read(spins->observer.gpu->hierarchy.memory, spin->address, &value, spin->size);
    return value;
}

static uint64_t hash_registers(const struct wave *wave)
{
    return XXH3_64bits_withSeed(wave->vector, (size_t)wave->vgpr_count * wave->lanes * sizeof wave->vector[0],
                                XXH3_64bits(wave->scalar, sizeof wave->scalar));
}

static void add_sleeper(struct spins *spins, struct gpu_wave *wave)
{
    void *block = GSIZE_TO_POINTER(spin_of(spins, wave)->address >> BLOCK_SHIFT);
    if (!g_hash_table_contains(spins->sleepers, block))
        g_hash_table_insert(spins->sleepers, block, g_queue_new());
    g_queue_push_tail(g_hash_table_lookup(spins->sleepers, block), wave);
    wave->state = WAVE_ASLEEP;
}

static void polling(struct observer *observer, struct gpu_wave *wave)
{
    struct spins *spins = (struct spins *)observer;
    if (!spin_of(spins, wave))
        wave->notes[observer->slot] = g_new0(struct spin, 1);
    struct spin *spin = spin_of(spins, wave);
    bool is_same_trip = spin->statement == wave->statement && spin->has_polled && wave->requests == 0 &&
                        wave->outside_steps == spin->outside_steps + 1;
    spin->trips = is_same_trip ? spin->trips + 1 : 0;
    spin->statement = wave->statement;
    spin->has_polled = false;
    spin->outside_steps = wave->outside_steps;
    spin->period = wave->cycle - spin->cycle;
    spin->cycle = wave->cycle;
    if (spin->trips + TRIPS_COMPARED <= TRIPS_BEFORE_SLEEP)
        return;
    uint64_t before = spin->registers;
    spin->registers = hash_registers(&wave->registers);
    if (spin->trips < TRIPS_BEFORE_SLEEP)
        return;
    if (spin->registers != before || spin->value != value_polled(spins, spin) ||
        spins->watch->phase != WATCH_OFF)
        spin->trips = 0;
    else
        add_sleeper(spins, wave);
}

/* It goes on with the first trip whose poll would not have reached GL2 by now. A scout stands for the
 * earliest of many, and goes at once. */
static void wake(struct spins *spins, struct gpu_wave *wave)
{
    struct gpu *gpu = spins->observer.gpu;
    struct spin *spin = spin_of(spins, wave);
    uint64_t missed =
        spin->is_scout ? 0 : gpu->now - MIN(gpu->now, wave->cycle + gpu->machine->gl2_latency / 2);
    uint64_t until = MAX(gpu->now, wave->cycle + (missed + spin->period - 1) / spin->period * spin->period);
    NOTIFY(gpu, waiting, wave, until - wave->cycle, COUNTER_LOAD, NO_STATEMENT);
    gpu_stall(gpu, wave, COUNTER_LOAD, until);
    /* It polls once at least, and may then sleep again soon, as when another wave has taken the lock. */
    spin->trips = TRIPS_BEFORE_SLEEP - TRIPS_COMPARED;
    spin->outside_steps--;
    spin->has_polled = true;
    wave->state = WAVE_RUNNING;
    gpu_schedule(gpu, wave);
}

enum waking {
    /* Of those that poll with an atomic, just one. If it takes a lock, the rest would only fail again. */
    WAKE_FIRST,
    WAKE_CHANGED, /* Those whose word has changed. */
    WAKE_ALL,
};

static void wake_block(struct spins *spins, uint64_t block, enum waking waking)
{
    GHashTable *sleepers = spins->sleepers;
    GQueue *queue = g_hash_table_lookup(sleepers, GSIZE_TO_POINTER(block));
    if (!queue)
        return;
    bool has_scout = false;
    for (GList *link = queue->head, *next; link; link = next) {
        next = link->next;
        struct gpu_wave *wave = link->data;
        bool may_scout = waking == WAKE_FIRST &&
                         code_at(wave->code, wave->statement)->operation->access.kind == ACCESS_ATOMIC;
        if ((may_scout && has_scout) ||
            (waking != WAKE_ALL && spin_of(spins, wave)->value == value_polled(spins, spin_of(spins, wave))))
            continue;
        spin_of(spins, wave)->is_scout = may_scout && next;
        has_scout |= may_scout;
        wake(spins, wave);
        g_queue_delete_link(queue, link);
    }
    if (g_queue_is_empty(queue))
        g_hash_table_remove(sleepers, GSIZE_TO_POINTER(block));
}

/* Whether every lane has one aligned address, which then lies in one block. */
static bool is_one_word(const struct access *access)
{
    const struct access_part *part = &access->parts[0];
    if (access->part_count > 1 || access->size > sizeof(uint64_t) ||
        part->lanes[SPACE_GLOBAL] != access->lanes)
        return false;
    uint64_t first = part->address[__builtin_ctzll(access->lanes)];
    FOR_EACH_LANE(lane, access->lanes)
        if (part->address[lane] != first)
            return false;
    return first % access->size == 0;
}

static void note_poll(struct spins *spins, struct spin *spin, const struct access_event *event)
{
    const struct access *access = event->access;
    if (spin->is_scout)
        wake_block(spins, spin->address >> BLOCK_SHIFT, WAKE_CHANGED);
    spin->is_scout = false;
    spin->has_polled =
        !event->changed && event->wave->outside_steps == spin->outside_steps + 1 && is_one_word(access);
    if (spin->has_polled) {
        spin->address = access->parts[0].address[__builtin_ctzll(access->lanes)];
        spin->size = access->size;
        spin->value = value_polled(spins, spin);
    }
}

static void access_performed(struct observer *observer, const struct access_event *event)
{
    struct spins *spins = (struct spins *)observer;
    if (event->space != SPACE_GLOBAL ||
        !(event->changed || code_at(event->wave->code, event->statement)->may_spin))
        return;
    if (spin_of(spins, event->wave))
        note_poll(spins, spin_of(spins, event->wave), event);
    for (unsigned i = 0;
         event->changed && g_hash_table_size(spins->sleepers) > 0 && i < event->footprint->count; i++)
        FOR_EACH_BLOCK(block, event->footprint->extents[i], BLOCK_SHIFT)
            wake_block(spins, block, WAKE_FIRST);
}

void spins_wake_all(struct spins *spins)
{
    if (g_hash_table_size(spins->sleepers) > 0)
        FOR_EACH_RESIDENT_WAVE(wave, spins->observer.gpu)
            if (wave->state == WAVE_ASLEEP)
                wake_block(spins, spin_of(spins, wave)->address >> BLOCK_SHIFT, WAKE_ALL);
}

static void workgroup_removed(struct observer *observer, struct workgroup *group)
{
    FOR_EACH_WAVE(wave, group)
        g_free(wave->notes[observer->slot]);
}

static void cleared(struct observer *observer)
{
    g_hash_table_unref(((struct spins *)observer)->sleepers);
}

struct spins *observe_spins(struct gpu *gpu, const struct loop_watch *watch)
{
    static const struct observer_hooks hooks = {.polling = polling,
                                                .access_performed = access_performed,
                                                .workgroup_removed = workgroup_removed,
                                                .cleared = cleared};
    struct spins *spins = gpu_add_observer(gpu, sizeof *spins, &hooks);
    spins->watch = watch;
    spins->sleepers = g_hash_table_new_full(hash_of_number, NULL, NULL, (GDestroyNotify)g_queue_free);
    return spins;
}
