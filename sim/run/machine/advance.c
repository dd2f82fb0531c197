#include "sim/run/machine/advance.h"

#include "sim/run/machine/barrier.h"
#include "sim/run/machine/issue.h"
#include "sim/run/machine/named_barriers.h"
#include "sim/run/machine/prefetch.h"
#include "sim/run/machine/requests/requests.h"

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

struct gpu_wave *gpu_advance(struct gpu *gpu, uint64_t instructions)
{
    while (gpu_is_busy(gpu) && gpu->instructions < instructions) {
        struct scheduled_event next = event_queue_pop(&gpu->events);
        g_assert(next.cycle >= gpu->now);
        gpu->now = next.cycle;
        if (!gpu->is_untimed)
            prefetch_coming_events(&gpu->events);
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
