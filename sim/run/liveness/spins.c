#include "sim/run/liveness/spins.h"

#include "sim/run/inquiry.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Short spins are simulated in full. Only the last trips before a sleep have their registers compared. */
enum { TRIPS_BEFORE_SLEEP = 8, TRIPS_COMPARED = 2 };
enum { BLOCK_SHIFT = 6 };

void spins_clear(struct spins *spins)
{
    g_clear_pointer(&spins->sleepers, g_hash_table_unref);
}

static uint64_t value_polled(struct gpu *gpu, const struct spin *spin)
{
    uint64_t value = 0;
    memory_read(gpu->hierarchy.memory, spin->address, &value, spin->size);
    return value;
}

static uint64_t hash_registers(const struct wave *wave)
{
    return XXH3_64bits_withSeed(wave->vector, (size_t)wave->vgpr_count * wave->lanes * sizeof wave->vector[0],
                                XXH3_64bits(wave->scalar, sizeof wave->scalar));
}

static void add_sleeper(struct spins *spins, struct gpu_wave *wave)
{
    if (!spins->sleepers)
        spins->sleepers = g_hash_table_new_full(hash_of_number, NULL, NULL, (GDestroyNotify)g_queue_free);
    void *block = GSIZE_TO_POINTER(wave->spin.address >> BLOCK_SHIFT);
    if (!g_hash_table_contains(spins->sleepers, block))
        g_hash_table_insert(spins->sleepers, block, g_queue_new());
    g_queue_push_tail(g_hash_table_lookup(spins->sleepers, block), wave);
    wave->spin.is_asleep = true;
    spins->count++;
}

bool spins_sleep(struct gpu *gpu, struct gpu_wave *wave)
{
    struct spin *spin = &wave->spin;
    bool is_same_trip = spin->statement == wave->statement && spin->has_polled && wave->requests == 0 &&
                        wave->outside_steps == spin->outside_steps + 1;
    spin->trips = is_same_trip ? spin->trips + 1 : 0;
    spin->statement = wave->statement;
    spin->has_polled = false;
    spin->outside_steps = wave->outside_steps;
    spin->period = wave->cycle - spin->cycle;
    spin->cycle = wave->cycle;
    if (spin->trips + TRIPS_COMPARED <= TRIPS_BEFORE_SLEEP)
        return false;
    uint64_t before = spin->registers;
    spin->registers = hash_registers(&wave->registers);
    if (spin->trips < TRIPS_BEFORE_SLEEP)
        return false;
    /* The watch for endless loops must see every wave go round. */
    if (spin->registers != before || spin->value != value_polled(gpu, spin) ||
        gpu->inquiry->loops.phase != WATCH_OFF) {
        spin->trips = 0;
        return false;
    }
    add_sleeper(&gpu->inquiry->spins, wave);
    return true;
}

/* It goes on with the first trip whose poll would not have reached GL2 by now. A scout stands for the
 * earliest of many, and goes at once. */
static void wake(struct gpu *gpu, struct gpu_wave *wave)
{
    struct spin *spin = &wave->spin;
    uint64_t missed =
        spin->is_scout ? 0 : gpu->now - MIN(gpu->now, wave->cycle + gpu->machine->gl2_latency / 2);
    uint64_t until = MAX(gpu->now, wave->cycle + (missed + spin->period - 1) / spin->period * spin->period);
    inquiry_wait(gpu->inquiry, wave, until - wave->cycle, COUNTER_LOAD, NO_STATEMENT);
    gpu_stall(gpu, wave, COUNTER_LOAD, until);
    /* It polls once at least, and may then sleep again soon, as when another wave has taken the lock. */
    spin->trips = TRIPS_BEFORE_SLEEP - TRIPS_COMPARED;
    spin->outside_steps--;
    spin->has_polled = true;
    spin->is_asleep = false;
    gpu->inquiry->spins.count--;
    gpu_schedule(gpu, wave);
}

enum waking {
    /* Of those that poll with an atomic, just one. If it takes a lock, the rest would only fail again. */
    WAKE_FIRST,
    WAKE_CHANGED, /* Those whose word has changed. */
    WAKE_ALL,
};

static void wake_block(struct gpu *gpu, uint64_t block, enum waking waking)
{
    GHashTable *sleepers = gpu->inquiry->spins.sleepers;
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
            (waking != WAKE_ALL && wave->spin.value == value_polled(gpu, &wave->spin)))
            continue;
        wave->spin.is_scout = may_scout && next;
        has_scout |= may_scout;
        wake(gpu, wave);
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

void spins_note_access(struct gpu *gpu, struct gpu_wave *wave, const struct access *access, bool changed,
                       const struct access_footprint *footprint)
{
    struct spin *spin = &wave->spin;
    if (spin->is_scout)
        wake_block(gpu, spin->address >> BLOCK_SHIFT, WAKE_CHANGED);
    spin->is_scout = false;
    spin->has_polled = !changed && wave->outside_steps == spin->outside_steps + 1 && is_one_word(access);
    if (spin->has_polled) {
        spin->address = access->parts[0].address[__builtin_ctzll(access->lanes)];
        spin->size = access->size;
        spin->value = value_polled(gpu, spin);
    }
    for (unsigned i = 0; changed && gpu->inquiry->spins.count > 0 && i < footprint->count; i++)
        FOR_EACH_BLOCK(block, footprint->extents[i], BLOCK_SHIFT)
            wake_block(gpu, block, WAKE_FIRST);
}

void spins_wake_all(struct gpu *gpu)
{
    for (const GList *link = gpu->workgroups.head; link && gpu->inquiry->spins.count > 0; link = link->next)
        FOR_EACH_WAVE(wave, (struct workgroup *)link->data)
            if (wave->spin.is_asleep)
                wake_block(gpu, wave->spin.address >> BLOCK_SHIFT, WAKE_ALL);
}
