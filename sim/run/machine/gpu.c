#include "sim/run/machine/gpu.h"
#include "base/bytes.h"

enum { FIRST_SLOTS = 48 };

void gpu_init(struct gpu *gpu, const struct machine *machine, unsigned wgp_count, struct memory *memory,
              struct jitter jitter)
{
    *gpu = (struct gpu){
        .machine = machine,
        .scratch_limit = MAX_SCRATCH_PER_LANE,
        .jitter = jitter,
        .wgps = g_new0(struct wgp, wgp_count),
        .wgp_count = wgp_count,
        .request_queues = g_new0(struct request_queue, wgp_count * MAX_CUS_PER_WGP),
        .lds_limit = MAX_WORKGROUP_LDS,
    };
    hierarchy_init(&gpu->hierarchy, machine, wgp_count, memory, &gpu->jitter);
}

static void workgroup_free(struct workgroup *group)
{
    FOR_EACH_WAVE(wave, group) {
        for (unsigned i = 0; i < TIMED_COUNTERS; i++)
            g_free(wave->counters[i].items);
        g_free(wave->pipeline.ready);
        wave_clear(&wave->registers);
    }
    g_free(group);
}

void gpu_clear(struct gpu *gpu)
{
    arena_clear(&gpu->requests.arena);
    for (unsigned i = 0; i < gpu->wgp_count * MAX_CUS_PER_WGP; i++)
        g_free((void *)gpu->request_queues[i].ring);
    g_free(gpu->request_queues);
    while (gpu->workgroups.head)
        gpu_remove_workgroup(gpu, gpu->workgroups.head->data);
    while (gpu->spare_workgroups.head)
        workgroup_free(g_queue_pop_head_link(&gpu->spare_workgroups)->data);
    NOTIFY(gpu, cleared);
    for (unsigned i = 0; i < gpu->observer_count; i++)
        g_free(gpu->observers[i]);
    event_queue_clear(&gpu->events);
    hierarchy_clear(&gpu->hierarchy);
    g_free(gpu->wgps);
}

void *gpu_add_observer(struct gpu *gpu, size_t size, const struct observer_hooks *hooks)
{
    g_assert(gpu->observer_count < MAX_OBSERVERS && gpu->workgroups.length == 0);
    struct observer *observer = g_malloc0(size);
    *observer = (struct observer){*hooks, gpu, gpu->observer_count};
    gpu->observers[gpu->observer_count++] = observer;
    gpu_list_listeners(gpu);
    return observer;
}

void gpu_list_listeners(struct gpu *gpu)
{
    unsigned counts[HOOK_COUNT] = {0};
    memset(gpu->listeners, 0, sizeof gpu->listeners);
    for (unsigned i = 0; i < gpu->observer_count; i++) {
        void (*hooks[HOOK_COUNT])(void);
        memcpy(hooks, &gpu->observers[i]->hooks, sizeof hooks);
        for (unsigned hook = 0; hook < HOOK_COUNT; hook++)
            if (hooks[hook])
                gpu->listeners[hook][counts[hook]++] = gpu->observers[i];
    }
}

bool gpu_holds_bytes(struct gpu *gpu, enum space space, uint64_t address, uint64_t size)
{
    const struct memory *memory = gpu->hierarchy.memory;
    if (space == SPACE_GLOBAL)
        return memory->is_boundless || region_holds(gpu_region_at(gpu, address), address, size);
    uint64_t limit = space == SPACE_LDS ? gpu->lds_limit : gpu->scratch_limit;
    return range_fits(address, size, limit);
}

bool gpu_holds(struct gpu *gpu, enum space space, const struct access_footprint *footprint)
{
    uint64_t lowest = UINT64_MAX, end = 0;
    FOR_EACH_EXTENT(extent, footprint) {
        lowest = MIN(lowest, extent->start);
        end = MAX(end, extent->end > extent->start ? extent->end : UINT64_MAX);
    }
    if (gpu_holds_bytes(gpu, space, lowest, end - lowest))
        return true;
    FOR_EACH_EXTENT(extent, footprint)
        if (!gpu_holds_bytes(gpu, space, extent->start, extent->end - extent->start))
            return false;
    return true;
}

void gpu_fault(struct gpu *gpu, struct gpu_wave *wave, struct wave_fault fault)
{
    gpu->is_stopped |= fault.kind > FAULT_BAD_ACCESS;
    NOTIFY(gpu, faulted, wave, &fault);
}

static size_t note_room(const struct observer *observer)
{
    return (observer->wave_note_bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
}

/* It is zeroed, but for its waves' storage and their registers. */
static struct workgroup *blank_workgroup(struct gpu *gpu, unsigned wave_count, size_t note_bytes)
{
    struct workgroup *group = g_queue_peek_head(&gpu->spare_workgroups);
    if (!group || group->wave_count != wave_count)
        return g_malloc0(sizeof *group + wave_count * (sizeof group->waves[0] + note_bytes));
    g_queue_pop_head_link(&gpu->spare_workgroups);
    FOR_EACH_WAVE(wave, group) {
        memset(wave, 0, offsetof(struct gpu_wave, counters));
        for (struct counter_queue *queue = wave->counters; queue < wave->counters + TIMED_COUNTERS; queue++)
            queue->first = queue->count = queue->total = 0;
        pipeline_restart(&wave->pipeline, gpu->now);
    }
    memset(&group->waves[wave_count], 0, wave_count * note_bytes);
    return memset(group, 0, sizeof *group);
}

struct workgroup *gpu_add_workgroup(struct gpu *gpu, uint32_t number, unsigned wgp, unsigned wave_count)
{
    size_t note_bytes = 0;
    for (unsigned i = 0; i < gpu->observer_count; i++)
        note_bytes += note_room(gpu->observers[i]);
    struct workgroup *group = blank_workgroup(gpu, wave_count, note_bytes);
    char *note = (char *)&group->waves[wave_count];
    for (unsigned i = 0; i < gpu->observer_count; i++)
        for (unsigned k = 0; gpu->observers[i]->wave_note_bytes && k < wave_count;
             k++, note += note_room(gpu->observers[i]))
            group->waves[k].notes[i] = note;
    group->link.data = group->peer = group;
    group->number = number;
    group->wgp = &gpu->wgps[wgp];
    group->wave_count = group->live = wave_count;
    g_queue_push_tail_link(&gpu->workgroups, &group->link);
    return group;
}

void gpu_remove_workgroup(struct gpu *gpu, struct workgroup *group)
{
    NOTIFY(gpu, workgroup_removed, group);
    FOR_EACH_WAVE(wave, group) {
        gpu->scratch_bytes -= wave->scratch.size;
        g_free(wave->scratch.bytes);
        unknown_words_clear(&wave->unknown_scratch);
    }
    g_free(group->named);
    g_free(group->lds.bytes);
    unknown_words_clear(&group->unknown_lds);
    g_queue_unlink(&gpu->workgroups, &group->link);
    g_queue_push_head_link(&gpu->spare_workgroups, &group->link);
}

/* Taken now, it lies beside the wave's VGPRs, and a turn touches fewer of the host's pages. */
static void reserve_storage(struct gpu_wave *wave)
{
    pipeline_grow(&wave->pipeline, FIRST_SLOTS);
    for (enum counter counter = COUNTER_LOAD; counter <= COUNTER_KM; counter++)
        counter_grow(&wave->counters[counter], counter == COUNTER_LOAD ? 8 : 2);
}

void gpu_start_wave(struct gpu *gpu, struct workgroup *group, struct gpu_wave *wave)
{
    wave->event.kind = EVENT_WAVE;
    wave->group = group;
    wave->heeded = (struct register_digest){UINT64_MAX, UINT64_MAX};
    wave->alus = &group->wgp->simds[wave->simd];
    wave->cu_in_wgp = wave->simd / machine_simds_per_cu(gpu->machine);
    wave->cu = (group->wgp - gpu->wgps) * machine_cus_per_wgp(gpu->machine) + wave->cu_in_wgp;

    if (!gpu->is_untimed && !wave->pipeline.ready)
        reserve_storage(wave);
    gpu->live_waves++;
    gpu_schedule(gpu, wave);
}
