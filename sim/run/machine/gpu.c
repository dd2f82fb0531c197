#include "sim/run/machine/gpu.h"

#include "base/vectorised.h"

enum { MANY_EVENTS = 64 };

void gpu_init(struct gpu *gpu, const struct machine *machine, unsigned wgp_count, struct memory *memory,
              struct jitter jitter)
{
    *gpu = (struct gpu){
        .machine = machine,
        .jitter = jitter,
        .wgps = g_new0(struct wgp, wgp_count),
        .clobbered_by = NO_STATEMENT,
        .lds_limit = MAX_WORKGROUP_LDS,
    };
    hierarchy_init(&gpu->hierarchy, machine, wgp_count, memory, &gpu->jitter);
}

void gpu_clear(struct gpu *gpu)
{
    requests_clear(gpu);
    while (gpu->workgroups.head)
        gpu_remove_workgroup(gpu, gpu->workgroups.head->data);
    event_queue_clear(&gpu->events);
    hierarchy_clear(&gpu->hierarchy);
    unknown_words_clear(&gpu->unknown_memory);
    shapes_clear(&gpu->shapes);
    g_free(gpu->wgps);
}

struct workgroup *gpu_add_workgroup(struct gpu *gpu, uint32_t number, unsigned wgp, unsigned wave_count)
{
    struct workgroup *group = g_malloc0(sizeof *group + wave_count * sizeof group->waves[0]);
    group->link.data = group;
    group->number = number;
    group->wgp = &gpu->wgps[wgp];
    group->wave_count = group->live = wave_count;
    g_queue_push_tail_link(&gpu->workgroups, &group->link);
    return group;
}

void gpu_remove_workgroup(struct gpu *gpu, struct workgroup *group)
{
    FOR_EACH_WAVE(wave, group) {
        for (unsigned i = 0; i < TIMED_COUNTERS; i++)
            g_free(wave->counters[i].items);
        gpu->scratch_bytes -= wave->scratch.size;
        g_free(wave->scratch.bytes);
        unknown_words_clear(&wave->unknown_scratch);
        order_clear(&wave->order);
        wave_clear(&wave->registers);
    }
    barrier_clear(&group->barrier);
    g_free(group->lds.bytes);
    unknown_words_clear(&group->unknown_lds);
    shadow_clear(&group->shadow, true);
    g_clear_pointer(&group->quiet, quiet_reads_free);
    g_queue_unlink(&gpu->workgroups, &group->link);
    g_free(group);
}

void gpu_start_wave(struct gpu *gpu, struct workgroup *group, struct gpu_wave *wave,
                    const struct descriptor *descriptor)
{
    wave->event.kind = EVENT_WAVE;
    wave->group = group;
    wave->alus = &group->wgp->simds[wave->simd];
    wave->cu = (group->wgp - gpu->wgps) * CUS_PER_WGP + wave->simd / SIMDS_PER_CU;
    wave->last_load = NO_STATEMENT;
    wave_init(&wave->registers, wave->code->rules.wave64, descriptor);
    gpu->live_waves++;
    gpu_schedule(gpu, wave);
}

static void end_wave(struct gpu *gpu, struct gpu_wave *wave)
{
    wave->state = WAVE_ENDED;
    wave->group->live--;
    gpu->live_waves--;
    gpu->waves_ended++;
    if (wave->group->quiet)
        wave->group->quiet->users[wave - wave->group->waves].order = NULL;
    barrier_leave(gpu, wave);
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

struct gpu_wave *gpu_advance(struct gpu *gpu, uint64_t work)
{
    while (gpu_is_busy(gpu) && gpu->work < work) {
        struct scheduled_event next = event_queue_pop(&gpu->events);
        gpu->now = next.cycle;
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
