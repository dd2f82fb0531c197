#include "sim/run/machine/advance.h"

#include "sim/run/machine/barrier.h"
#include "sim/run/machine/issue.h"
#include "sim/run/machine/named_barriers.h"
#include "sim/run/machine/requests.h"

enum { MANY_EVENTS = 64 };

static void end_wave(struct gpu *gpu, struct gpu_wave *wave)
{
    g_assert(wave->requests == 0);
    wave->state = WAVE_ENDED;
    wave->group->live--;
    gpu->live_waves--;
    gpu->waves_ended++;
    NOTIFY(gpu, wave_ended, wave);
    barrier_leave(gpu, wave);
    if (wave->group->live == 0)
        cluster_leave(gpu, wave->group);
}

static ALWAYS_INLINE void prefetch(const void *start, size_t size)
{
#pragma GCC unroll 8
    for (size_t offset = 0; offset < size; offset += HOST_LINE_BYTES)
        __builtin_prefetch((const char *)start + offset);
}

/* Thousands of waves take short turns and outgrow the host's caches, so the state of the next is fetched
 * while one runs: first what says where the rest is, and a turn later the rest. */
static ALWAYS_INLINE void prefetch_coming_waves(const struct event_queue *events)
{
    if (events->count < MANY_EVENTS)
        return;
    const struct scheduled_event *heap = events->heap;
    const struct gpu_wave *later = (struct gpu_wave *)heap[1 + (heap[2].cycle < heap[1].cycle)].event;
    __builtin_prefetch(later);
    __builtin_prefetch(&later->registers.vector);
    if (heap[0].event->kind != EVENT_WAVE)
        return;
    const struct gpu_wave *next = (struct gpu_wave *)heap[0].event;
    prefetch(next, offsetof(struct gpu_wave, scratch));
    prefetch(next->registers.scalar, HOST_LINE_BYTES);
    prefetch(&next->pipeline, offsetof(struct pipeline, ready));
    prefetch(&next->pipeline.ready[FIRST_VECTOR_SLOT],
             MIN(next->registers.vgpr_count, 64) * sizeof(uint64_t));
    prefetch(next->counters[COUNTER_DS].items, 1);
    prefetch(next->alus, 1);
    size_t lanes = next->registers.lanes;
    FOR_EACH_BIT(index, code_vgprs_ahead(next->code, next->statement)) {
        prefetch(next->registers.vector + index * lanes, 32 * sizeof(uint32_t));
        prefetch(next->registers.vector + index * lanes + lanes - 32, 32 * sizeof(uint32_t));
    }
}

struct gpu_wave *gpu_advance(struct gpu *gpu, uint64_t instructions)
{
    while (gpu_is_busy(gpu) && gpu->instructions < instructions) {
        struct scheduled_event next = event_queue_pop(&gpu->events);
        g_assert(next.cycle >= gpu->now);
        gpu->now = next.cycle;
        if (!gpu->is_untimed)
            prefetch_coming_waves(&gpu->events);
        if (next.event->kind == EVENT_REQUEST) {
            request_arrive(gpu, next.event);
            continue;
        }
        struct gpu_wave *wave = (struct gpu_wave *)next.event;
        if (wave->state == WAVE_ENDING) {
            end_wave(gpu, wave);
            return wave;
        }
        gpu_run_wave(gpu, wave);
    }
    return NULL;
}
