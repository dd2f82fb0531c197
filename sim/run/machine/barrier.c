#include "sim/run/machine/barrier.h"

static void open_if_complete(struct gpu *gpu, struct workgroup *group)
{
    struct workgroup_barrier *barrier = &group->barrier;
    g_assert(barrier->arrived <= group->live);
    while (group->live > 0 && barrier->arrived == group->live) {
        barrier->completed++;
        barrier->opens = barrier->last_signal + gpu->machine->barrier_latency - 1;
        barrier->arrived = 0;
        NOTIFY(gpu, barrier_opened, group);
        FOR_EACH_WAVE(wave, group) {
            barrier->arrived += wave->state != WAVE_ENDED && wave->signals > barrier->completed;
            if (wave->state == WAVE_AT_BARRIER &&
                code_at(wave->code, wave->statement)->kind == ISSUE_BARRIER_WAIT)
                gpu_wake(gpu, wave, barrier->opens);
        }
    }
}

bool barrier_signal(struct gpu *gpu, struct gpu_wave *wave)
{
    struct workgroup_barrier *barrier = &wave->group->barrier;
    bool is_first = barrier->arrived == 0;
    if (wave->signals > wave->barrier_waits && wave->group->wave_count > 1 &&
        gpu->machine->system->generation == GENERATION_GFX125X)
        gpu_fault(gpu, wave, (struct wave_fault){FAULT_SIGNALS_TWICE});
    NOTIFY(gpu, barrier_signalled, wave);
    wave->tick++;
    barrier->arrived += wave->signals++ == barrier->completed;
    barrier->last_signal = MAX(barrier->last_signal, wave->cycle);
    open_if_complete(gpu, wave->group);
    return is_first;
}

bool barrier_pass(struct gpu *gpu, struct gpu_wave *wave)
{
    struct workgroup_barrier *barrier = &wave->group->barrier;
    if (wave->barrier_waits >= barrier->completed) {
        wave->state = WAVE_AT_BARRIER;
        return false;
    }
    wave->barrier_waits++;
    NOTIFY(gpu, waiting, wave, barrier->opens - MIN(barrier->opens, wave->cycle), STALL_BARRIER, NULL);
    NOTIFY(gpu, barrier_passed, wave);
    gpu_stall(gpu, wave, STALL_BARRIER, MAX(barrier->opens, gpu->now));
    return true;
}

void barrier_leave(struct gpu *gpu, struct gpu_wave *wave)
{
    struct workgroup_barrier *barrier = &wave->group->barrier;
    if (wave->signals > barrier->completed)
        barrier->arrived--;
    else
        barrier->last_signal = MAX(barrier->last_signal, wave->cycle);
    open_if_complete(gpu, wave->group);
}
