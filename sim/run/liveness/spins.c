#include "sim/run/liveness/spins.h"

#include "base/rounding.h"
#include "sim/run/observers/rehearsal.h"

/* Short spins are simulated in full. */
enum { TRIPS_BEFORE_SLEEP = 8, TRIPS_AFTER_WAKING = 2 };
/* Of N waves that retry a compare-and-swap, one succeeds on each trip. Those that have lost so often take
 * turns. */
enum { LOSSES_BEFORE_SLEEP = 32 };
enum { BLOCK_SHIFT = 6 };
/* A write is shown to the sleepers in turn, until so many in a row stay asleep. The rest are owed a look,
 * which they get once the machine is idle or has done so many instructions for each. Else a ticket lock would
 * cost the square of its waves. */
enum { SLEEPERS_TRIED = 6, INSTRUCTIONS_PER_LOOK = 256 };

/* The waves that poll a word in one block of memory, in the order of their last writes, which is that of
 * their tickets. */
struct sleepers {
    GQueue waves;
    uint64_t look_by; /* In the machine's instructions; 0 if no look is owed. */
};

struct spins {
    struct observer observer;
    const struct loop_watch *watch;
    GHashTable *blocks; /* struct sleepers, by block. */
    uint64_t look_by;   /* No block's is earlier. */
};

/* A wave's note: the wave as it last came to an access that may be a poll, and what that access then did. */
struct spin {
    uint32_t outside_steps;
    uint32_t trips;  /* In a row, with no other outside step. */
    uint32_t losses; /* Those of them that were a compare-and-swap that failed. */
    uint64_t since;  /* The machine's `changes` at its last write. */
    uint64_t cycle, period;
    bool has_polled; /* It has read one word, and left that as it was: */
    uint8_t size;
    uint64_t address;
    uint64_t value;   /* The latest that is known to keep it asleep. */
    bool takes_word;  /* Once it may go on, it tries an atomic on the word. */
    bool is_retrying; /* It would go on whatever the word holds. */
    bool is_scout;    /* It was woken ahead of others, whom that atomic wakes unless it takes the lock. */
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

/* Whether the wave would go round and round with what its word now holds, each trip the same. */
static bool would_stay(const struct spins *spins, const struct gpu_wave *wave)
{
    struct spin *spin = spin_of(spins, wave);
    spin->value = value_polled(spins, spin);
    struct rehearsal rehearsal = rehearsal_new(spins->observer.gpu, wave, spin->value);
    uint64_t before = 0;
    bool stays = false;
    for (unsigned lap = 0; !stays && lap < 3 && rehearsal_lap(&rehearsal) && !rehearsal.looks_elsewhere;
         lap++) {
        uint64_t state = rehearsal_hash(&rehearsal);
        stays = state == before && rehearsal.polled_address == spin->address;
        before = state;
    }
    spin->takes_word = rehearsal.has_atomic_poll;
    rehearsal_clear(&rehearsal);
    return stays;
}

static void owe_look(struct spins *spins, struct sleepers *sleepers)
{
    if (!sleepers->look_by)
        sleepers->look_by =
            spins->observer.gpu->instructions + (uint64_t)INSTRUCTIONS_PER_LOOK * sleepers->waves.length;
    spins->look_by = MIN(spins->look_by, sleepers->look_by);
}

static void add_sleeper(struct spins *spins, struct gpu_wave *wave)
{
    void *block = GSIZE_TO_POINTER(spin_of(spins, wave)->address >> BLOCK_SHIFT);
    if (!g_hash_table_contains(spins->blocks, block))
        g_hash_table_insert(spins->blocks, block, g_new0(struct sleepers, 1));
    struct sleepers *sleepers = g_hash_table_lookup(spins->blocks, block);
    const struct spin *spin = spin_of(spins, wave);
    GList *before = sleepers->waves.tail;
    while (before && !spin->is_retrying && spin_of(spins, before->data)->since > spin->since)
        before = before->prev;
    g_queue_insert_after(&sleepers->waves, before, wave);
    if (spin->is_retrying)
        owe_look(spins, sleepers);
    wave->state = WAVE_ASLEEP;
}

static void polling(struct observer *observer, struct gpu_wave *wave)
{
    struct spins *spins = (struct spins *)observer;
    if (!spin_of(spins, wave))
        wave->notes[observer->slot] = g_new0(struct spin, 1);
    struct spin *spin = spin_of(spins, wave);
    bool is_same_trip =
        spin->has_polled && wave->requests == 0 && wave->outside_steps == spin->outside_steps + 1;
    spin->trips = is_same_trip ? spin->trips + 1 : 0;
    spin->losses = is_same_trip ? spin->losses : 0;
    spin->has_polled = false;
    spin->outside_steps = wave->outside_steps;
    spin->period = MAX(1, wave->cycle - spin->cycle);
    spin->cycle = wave->cycle;
    if (spin->trips < TRIPS_BEFORE_SLEEP)
        return;
    if (spins->watch->phase != WATCH_OFF) {
        spin->trips = 0;
        return;
    }
    spin->is_retrying = !would_stay(spins, wave);
    if (!spin->is_retrying || (spin->losses >= LOSSES_BEFORE_SLEEP && spin->takes_word))
        add_sleeper(spins, wave);
    else
        spin->trips = 0;
}

/* It goes on with the first trip whose poll would not have reached GL2 by now. A scout stands for the
 * earliest of many, and goes at once. */
static void wake(struct spins *spins, struct gpu_wave *wave)
{
    struct gpu *gpu = spins->observer.gpu;
    struct spin *spin = spin_of(spins, wave);
    uint64_t missed =
        spin->is_scout ? 0 : gpu->now - MIN(gpu->now, wave->cycle + gpu->machine->gl2_latency / 2);
    uint64_t until = MAX(gpu->now, wave->cycle + round_up(missed, spin->period));
    NOTIFY(gpu, waiting, wave, until - wave->cycle, COUNTER_LOAD, NULL);
    gpu_stall(gpu, wave, COUNTER_LOAD, until);
    /* It polls once at least, and may then sleep again soon, as when another wave has taken the lock. */
    spin->trips = TRIPS_BEFORE_SLEEP - TRIPS_AFTER_WAKING;
    spin->losses = MIN(spin->losses, LOSSES_BEFORE_SLEEP - TRIPS_BEFORE_SLEEP);
    spin->outside_steps--;
    spin->has_polled = true;
    gpu_wake(gpu, wave, wave->cycle);
}

/* Wakes those that would do something new, and gives up after `patience` that would not. Of those that poll
 * with an atomic, `wants_scout` wakes just one: if it takes a lock, the rest would only fail again. */
static void wake_some(struct spins *spins, struct sleepers *sleepers, unsigned patience, bool wants_scout)
{
    GList *link = sleepers->waves.head;
    while (link && patience > 0) {
        struct gpu_wave *wave = link->data;
        struct spin *spin = spin_of(spins, wave);
        GList *next = link->next;
        if (!spin->is_retrying && (spin->value == value_polled(spins, spin) || would_stay(spins, wave))) {
            patience -= next && spin_of(spins, next->data)->address == spin->address;
        } else {
            spin->is_scout = (wants_scout || spin->is_retrying) && next && spin->takes_word;
            patience = spin->is_scout ? 0 : SLEEPERS_TRIED;
            wake(spins, wave);
            g_queue_delete_link(&sleepers->waves, link);
        }
        link = next;
    }
    if (link)
        owe_look(spins, sleepers);
}

static void wake_block(struct spins *spins, uint64_t block, bool wants_scout)
{
    struct sleepers *sleepers = g_hash_table_lookup(spins->blocks, GSIZE_TO_POINTER(block));
    if (sleepers)
        wake_some(spins, sleepers, SLEEPERS_TRIED, wants_scout);
    if (sleepers && sleepers->waves.length == 0)
        g_hash_table_remove(spins->blocks, GSIZE_TO_POINTER(block));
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
    bool is_atomic = event->operation->access.kind == ACCESS_ATOMIC;
    if (spin->is_scout && is_atomic && !spin->is_retrying)
        wake_block(spins, spin->address >> BLOCK_SHIFT, false);
    spin->is_scout &= !is_atomic;
    spin->since = event->changed ? spins->observer.gpu->changes : spin->since;
    spin->has_polled =
        !event->changed && event->wave->outside_steps == spin->outside_steps + 1 && is_one_word(access);
    if (spin->has_polled) {
        uint64_t address = event->footprint->extents[0].start;
        spin->trips = address == spin->address ? spin->trips : 0;
        spin->losses =
            address == spin->address
                ? spin->losses + (event->operation->instruction->opcode->operation == STEM_COMPARE_SWAP)
                : 0;
        spin->address = address;
        spin->size = access->size;
    }
}

static void access_performed(struct observer *observer, const struct access_event *event)
{
    struct spins *spins = (struct spins *)observer;
    if (event->space != SPACE_GLOBAL || !observer->gpu->has_polled)
        return;
    if (spin_of(spins, event->wave) &&
        (event->changed || code_at(event->wave->code, event->statement)->may_spin))
        note_poll(spins, spin_of(spins, event->wave), event);
    for (unsigned i = 0;
         event->changed && g_hash_table_size(spins->blocks) > 0 && i < event->footprint->count; i++)
        FOR_EACH_BLOCK(block, event->footprint->extents[i], BLOCK_SHIFT)
            wake_block(spins, block, true);
}

static void take_owed_looks(struct spins *spins, uint64_t due)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, spins->blocks);
    spins->look_by = UINT64_MAX;
    for (void *value; g_hash_table_iter_next(&iterator, NULL, &value);) {
        struct sleepers *sleepers = value;
        if (sleepers->look_by > due) {
            owe_look(spins, sleepers);
        } else if (sleepers->look_by) {
            sleepers->look_by = 0;
            wake_some(spins, sleepers, UINT_MAX, true);
        }
    }
}

static void wake_all(struct spins *spins)
{
    FOR_EACH_RESIDENT_WAVE(wave, spins->observer.gpu)
        if (wave->state == WAVE_ASLEEP)
            wake(spins, wave);
    g_hash_table_remove_all(spins->blocks);
}

void spins_review(struct spins *spins)
{
    const struct gpu *gpu = spins->observer.gpu;
    if (g_hash_table_size(spins->blocks) == 0)
        return;
    if (gpu->events.count == 0 || gpu->instructions >= spins->look_by)
        take_owed_looks(spins, gpu->events.count == 0 ? UINT64_MAX : gpu->instructions);
    if (gpu->events.count == 0 || spins->watch->phase != WATCH_OFF)
        wake_all(spins);
}

static void workgroup_removed(struct observer *observer, struct workgroup *group)
{
    FOR_EACH_WAVE(wave, group)
        g_free(wave->notes[observer->slot]);
}

static void cleared(struct observer *observer)
{
    g_hash_table_unref(((struct spins *)observer)->blocks);
}

static void free_sleepers(void *sleepers)
{
    g_queue_clear(&((struct sleepers *)sleepers)->waves);
    g_free(sleepers);
}

struct spins *observe_spins(struct gpu *gpu, const struct loop_watch *watch)
{
    struct observer_hooks hooks = {.polling = gpu->takes_long_way ? NULL : polling,
                                   .access_performed = access_performed,
                                   .workgroup_removed = workgroup_removed,
                                   .cleared = cleared};
    struct spins *spins = gpu_add_observer(gpu, sizeof *spins, &hooks);
    spins->watch = watch;
    spins->blocks = g_hash_table_new_full(hash_of_number, NULL, NULL, free_sleepers);
    spins->look_by = UINT64_MAX;
    return spins;
}
