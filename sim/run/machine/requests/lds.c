#include "sim/run/machine/requests/lds.h"

enum { WORD_SHIFT = 2, LDS_WORDS = MAX_WORKGROUP_LDS_OF_ANY / 4, LANES_PER_PASS = 32 };

static unsigned fullest(const uint16_t *loads, unsigned banks)
{
    unsigned most = 0;
    for (unsigned bank = 0; bank < banks; bank++)
        most = MAX(most, loads[bank]);
    return most;
}

/* Atomics on one word take turns as well. */
static unsigned atomic_passes(const struct access *access, unsigned banks)
{
    uint16_t loads[MAX_LDS_BANKS] = {0};
    for (const struct access_part *part = access->parts; part < access->parts + access->part_count; part++)
        FOR_EACH_LANE(lane, part->lanes[SPACE_LDS])
            FOR_EACH_BLOCK(word, ((struct extent){part->address[lane], part->address[lane] + access->size}),
                           WORD_SHIFT)
                loads[(uint32_t)word % banks]++;
    return fullest(loads, banks);
}

static unsigned plain_passes(const struct access_footprint *footprint, unsigned banks)
{
    uint16_t loads[MAX_LDS_BANKS] = {0};
    uint64_t seen[LDS_WORDS / 64];
    for (unsigned i = 0; i < footprint->count; i++)
        FOR_EACH_BLOCK(chunk, footprint->extents[i], WORD_SHIFT + 6)
            seen[chunk] = 0;
    unsigned most = 0;
    for (unsigned i = 0; i < footprint->count; i++) {
        unsigned bank = (uint32_t)(footprint->extents[i].start >> WORD_SHIFT) % banks;
        FOR_EACH_BLOCK(word, footprint->extents[i], WORD_SHIFT) {
            loads[bank] += !(seen[word / 64] >> word % 64 & 1);
            seen[word / 64] |= UINT64_C(1) << word % 64;
            most = MAX(most, loads[bank]);
            bank = bank + 1 < banks ? bank + 1 : 0;
        }
    }
    return most;
}

unsigned lds_passes(const struct machine *machine, const struct access *access, enum access_kind kind,
                    const struct access_footprint *footprint, struct lane_shape *shape)
{
    if (kind == ACCESS_ATOMIC)
        return atomic_passes(access, machine->lds_banks);
    if (!shape)
        return plain_passes(footprint, machine->lds_banks);
    if (shape->lds_passes == 0)
        shape->lds_passes = plain_passes(footprint, machine->lds_banks);
    return shape->lds_passes;
}

/* A wave that runs ahead books its accesses before the others can book theirs in between. So that it does not
 * jump the queue, it is taken to find that as long as it last did, which leaves them the gaps. */
static uint64_t take_place(const struct gpu *gpu, struct gpu_wave *wave, unsigned cycles)
{
    struct lds_place *place = &wave->lds_place;
    uint64_t earliest = wave->cycle + (place->booked == gpu->now ? place->delay : 0);
    uint64_t start = port_take(&wave->group->wgp->lds[wave->cu_in_wgp], earliest, cycles);
    if (place->booked != gpu->now)
        place->delay = start - MIN(start, MAX(wave->cycle, place->end));
    place->booked = gpu->now;
    place->end = start + cycles;
    return start;
}

void lds_book(struct gpu *gpu, struct gpu_wave *wave, enum access_kind kind, unsigned words, unsigned passes,
              struct completion *completion)
{
    const struct machine *machine = gpu->machine;
    /* However few words it touches, each of a lane's words crosses to the SIMD in a cycle of its own. */
    unsigned least = words * wave->registers.lanes / LANES_PER_PASS;
    passes = MAX(passes, least);
    unsigned cycles = passes + (least * machine->lds_overhead_percent + 99) / 100;
    struct access_tally *tally = wave_tally(wave)->access;
    tally->lds_accesses++;
    tally->demand[RESOURCE_LDS] += cycles;
    tally->passes += passes;
    tally->fewest_passes += least;
    uint64_t start = take_place(gpu, wave, cycles);
    uint32_t latency = kind == ACCESS_LOAD ? machine->lds_load_latency : machine->lds_store_latency;
    completion->lds = start + passes - 1 + (words - 1) * machine->lds_extra_word_latency + latency +
                      jitter_delay(&gpu->jitter, latency);
    completion->lds_queueing = (struct queueing){start - wave->cycle + passes - least, RESOURCE_LDS};
    if (completion->stages)
        trace_operation_stage(completion->stages, TRACE_LDS, TRACE_HIT, wave->cycle);
}
