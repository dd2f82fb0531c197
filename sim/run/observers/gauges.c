#include "sim/run/observers/gauges.h"

#include <math.h>

/* A step doubles whenever the run outgrows them. */
enum { STEPS = 1024, FIRST_STEP_SHIFT = 3 };
/* The place among the resources that the time of resident waves takes. */
enum { WAVE_TIME = RESOURCE_NONE };

/* A wave's note is the cycle at which it started. */
struct gauge_observer {
    struct observer observer;
    struct recorder *recorder;
    unsigned wgps; /* That have work. */
    unsigned step_shift;
    uint64_t before[RESOURCE_COUNT]; /* The tally of the instruction that is being issued. */
    uint64_t demand[STEPS][RESOURCE_COUNT];
};

static uint64_t *demand_at(struct gauge_observer *self, uint64_t cycle)
{
    for (; cycle >> self->step_shift >= STEPS; self->step_shift++)
        for (size_t step = 0; step < STEPS; step++)
            for (unsigned resource = 0; resource < RESOURCE_COUNT; resource++)
                self->demand[step][resource] =
                    step < STEPS / 2 ? self->demand[2 * step][resource] + self->demand[2 * step + 1][resource]
                                     : 0;
    return self->demand[cycle >> self->step_shift];
}

static void workgroup_started(struct observer *observer, struct workgroup *group)
{
    FOR_EACH_WAVE(wave, group) {
        *(uint64_t *)wave->notes[observer->slot] = wave->cycle;
        demand_at((struct gauge_observer *)observer, wave->cycle)[RESOURCE_DISPATCHER] +=
            observer->gpu->machine->dispatch_interval;
    }
}

static void add_life(struct gauge_observer *self, const struct gpu_wave *wave, uint64_t end)
{
    demand_at(self, end);
    for (uint64_t cycle = *(uint64_t *)wave->notes[self->observer.slot], next; cycle < end; cycle = next) {
        next = MIN(((cycle >> self->step_shift) + 1) << self->step_shift, end);
        demand_at(self, cycle)[WAVE_TIME] += next - cycle;
    }
}

static void wave_ended(struct observer *observer, struct gpu_wave *wave)
{
    add_life((struct gauge_observer *)observer, wave, observer->gpu->now);
}

static void issuing(struct observer *observer, struct gpu_wave *wave,
                    G_GNUC_UNUSED const struct timed_instruction *decoded)
{
    struct gauge_observer *self = (struct gauge_observer *)observer;
    if (wave_tally(wave)->access)
        memcpy(self->before, wave_tally(wave)->access->demand, sizeof self->before);
}

static void issued(struct observer *observer, struct gpu_wave *wave, G_GNUC_UNUSED uint64_t until,
                   G_GNUC_UNUSED uint32_t next)
{
    struct gauge_observer *self = (struct gauge_observer *)observer;
    uint64_t *demand = demand_at(self, wave->cycle);
    issue_timing_add_demand(&code_at(wave->code, wave->statement)->timing, 1, demand);
    const struct access_tally *tally = wave_tally(wave)->access;
    for (unsigned resource = RESOURCE_LDS; tally && resource < RESOURCE_COUNT; resource++)
        demand[resource] += tally->demand[resource] - self->before[resource];
}

/* Work is booked as it issues, so what a step has no room for is done in the next. */
static void add_gauge(const struct gauge_observer *self, const char *group, enum resource resource)
{
    const struct machine *machine = self->observer.gpu->machine;
    uint64_t step = UINT64_C(1) << self->step_shift, end = self->observer.gpu->now;
    bool is_waves = resource == (enum resource)WAVE_TIME;
    double peak = is_waves ? self->wgps * SIMDS_PER_WGP * machine->waves_per_simd
                           : resource_peak_for(machine, resource, self->wgps);
    struct trace_row row = {group, "occupancy", " waves a SIMD", machine->waves_per_simd};
    if (!is_waves)
        row = (struct trace_row){group, resource_name(resource),
                                 resource_carries_bytes(resource) ? "% of peak bandwidth" : "% busy", 100};
    double values[STEPS] = {0}, backlog = 0, total = 0;
    for (uint64_t i = 0; i * step < end; i++) {
        double room = peak * (double)MIN(step, end - i * step);
        backlog += (double)self->demand[i][resource];
        double done = MIN(backlog, room);
        backlog -= done;
        total += done;
        values[i] = ceil(100 * row.peak * done / room) / 100;
    }
    if (total > 0)
        recorder_add_gauge(self->recorder, row, values, step, end);
}

static void concluded(struct observer *observer)
{
    struct gauge_observer *self = (struct gauge_observer *)observer;
    struct gpu *gpu = observer->gpu;
    demand_at(self, gpu->now);
    FOR_EACH_RESIDENT_WAVE(wave, gpu)
        if (wave->state != WAVE_ENDED)
            add_life(self, wave, gpu->now);
    g_autofree char *group = self->wgps < machine_wgps(gpu->machine)
                                 ? g_strdup_printf("GPU, %u WGP%s", self->wgps, plural(self->wgps))
                                 : g_strdup("GPU");
    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++)
        add_gauge(self, group, resource);
}

void observe_for_gauges(struct gpu *gpu, unsigned wgps, struct recorder *recorder)
{
    static const struct observer_hooks hooks = {.workgroup_started = workgroup_started,
                                                .wave_ended = wave_ended,
                                                .issuing = issuing,
                                                .issued = issued,
                                                .concluded = concluded};
    struct gauge_observer *self = gpu_add_observer(gpu, sizeof *self, &hooks);
    self->observer.wave_note_bytes = sizeof(uint64_t);
    self->recorder = recorder;
    self->wgps = wgps;
    self->step_shift = FIRST_STEP_SHIFT;
}
