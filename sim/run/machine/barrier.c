/* The workgroup's split barrier. It orders no memory by itself: a signal publishes only what its wave has
 * waited for. */
#include "sim/run/inquiry.h"

static void publish(struct gpu *gpu, struct gpu_wave *wave, enum channel channel)
{
    if (!gpu->inquiry)
        return;
    struct barrier *barrier = &wave->group->barrier;
    struct release *release = order_release(&wave->order, channel, wave->statement);
    release_join(&barrier->gathered[wave->signals > barrier->completed], release);
    release_unref(release);
}

static void open_if_complete(struct gpu *gpu, struct workgroup *group)
{
    struct barrier *barrier = &group->barrier;
    while (group->live > 0 && barrier->arrived == group->live) {
        barrier->completed++;
        barrier->opens = barrier->last_signal + gpu->machine->barrier_latency - 1;
        if (barrier->gathered[0]) {
            release_unref(barrier->published);
            barrier->published = barrier->gathered[0];
        }
        barrier->gathered[0] = g_steal_pointer(&barrier->gathered[1]);
        barrier->arrived = 0;
        FOR_EACH_WAVE(wave, group) {
            barrier->arrived += wave->state != WAVE_ENDED && wave->signals > barrier->completed;
            if (wave->state == WAVE_AT_BARRIER) {
                wave->state = WAVE_RUNNING;
                event_queue_push(&gpu->events, MAX(barrier->opens, gpu->now), &wave->event);
            }
        }
    }
}

bool barrier_signal(struct gpu *gpu, struct gpu_wave *wave, uint64_t cycle)
{
    struct barrier *barrier = &wave->group->barrier;
    bool is_first = barrier->arrived == 0;
    publish(gpu, wave, THROUGH_BARRIER);
    wave->order.is_in_window = true;
    wave->store_at_signal = wave->wide_store;
    wave->order.barrier_tick = order_tick(&wave->order);
    barrier->arrived += wave->signals++ == barrier->completed;
    barrier->last_signal = MAX(barrier->last_signal, cycle);
    open_if_complete(gpu, wave->group);
    return is_first;
}

bool barrier_pass(struct gpu *gpu, struct gpu_wave *wave)
{
    struct barrier *barrier = &wave->group->barrier;
    if (wave->barrier_waits >= barrier->completed) {
        wave->state = WAVE_AT_BARRIER;
        return false;
    }
    wave->barrier_waits++;
    wave->order.is_in_window = false;
    if (gpu->inquiry) {
        inquiry_wait(gpu->inquiry, wave, barrier->opens - MIN(barrier->opens, wave->cycle), STALL_BARRIER,
                     NO_STATEMENT);
        order_acquire(&wave->order, barrier->published, wave->statement);
    }
    gpu_stall(gpu, wave, STALL_BARRIER, MAX(barrier->opens, gpu->now));
    return true;
}

void barrier_leave(struct gpu *gpu, struct gpu_wave *wave)
{
    struct barrier *barrier = &wave->group->barrier;
    if (wave->group->live == 0)
        return;
    publish(gpu, wave, THROUGH_END);
    if (wave->signals > barrier->completed)
        barrier->arrived--;
    else
        barrier->last_signal = MAX(barrier->last_signal, wave->cycle);
    open_if_complete(gpu, wave->group);
}

void barrier_clear(struct barrier *barrier)
{
    release_unref(barrier->gathered[0]);
    release_unref(barrier->gathered[1]);
    release_unref(barrier->published);
}
