#include "sim/run/observers/tracing.h"

/* A wave's note is its track, or NULL. */
struct trace_observer {
    struct observer observer;
    struct recorder *recorder;
};

static void workgroup_started(struct observer *observer, struct workgroup *group)
{
    FOR_EACH_WAVE(wave, group) {
        struct trace_placement placement = {wave->number, group->number, wave->cu,
                                            wave->simd % machine_simds_per_cu(observer->gpu->machine)};
        wave->notes[observer->slot] = recorder_add_wave(((struct trace_observer *)observer)->recorder,
                                                        wave->code->program, placement, NULL);
        wave->has_stages = wave->notes[observer->slot] != NULL;
    }
}

static void waiting(struct observer *observer, struct gpu_wave *wave, G_GNUC_UNUSED uint64_t cycles,
                    G_GNUC_UNUSED unsigned reason, G_GNUC_UNUSED const struct counted *gate)
{
    const struct effects *effects = &code_at(wave->code, wave->statement)->effects;
    FOR_EACH_BIT(counter, wave->has_stages ? effects->waited & TIMED_COUNTER_MASK : 0)
        track_wait(wave->notes[observer->slot], wave->statement, counter, effects->wait.count[counter],
                   counter_value(&wave->counters[counter], wave->cycle), wave->cycle);
}

static void stalled(struct observer *observer, struct gpu_wave *wave, unsigned reason, uint64_t until)
{
    if (wave->has_stages)
        track_stall(wave->notes[observer->slot], wave->statement, reason, wave->cycle, until);
}

static void issued(struct observer *observer, struct gpu_wave *wave, uint64_t until,
                   G_GNUC_UNUSED uint32_t next)
{
    if (wave->has_stages)
        track_instruction(wave->notes[observer->slot], wave->statement, wave->cycle, until);
}

static void staged(struct observer *observer, struct gpu_wave *wave, const struct trace_operation *operation)
{
    track_operation(wave->notes[observer->slot], operation);
}

void observe_for_trace(struct gpu *gpu, struct recorder *recorder)
{
    static const struct observer_hooks hooks = {.workgroup_started = workgroup_started,
                                                .waiting = waiting,
                                                .stalled = stalled,
                                                .issued = issued,
                                                .staged = staged};
    struct trace_observer *self = gpu_add_observer(gpu, sizeof *self, &hooks);
    self->recorder = recorder;
}
