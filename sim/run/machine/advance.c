#include "sim/run/machine/advance.h"

#include "sim/exec/number.h"
#include "sim/run/machine/barrier.h"
#include "sim/run/machine/issue.h"
#include "sim/run/machine/named_barriers.h"
#include "sim/run/machine/requests/requests.h"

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

/* It may be a request, which is smaller, but to look would be to wait for it. */
static ALWAYS_INLINE void prefetch_event(const struct gpu_event *event)
{
    host_prefetch(event, offsetof(struct gpu_wave, notes) + 2 * HOST_LINE_BYTES);
    const char *wave = (const char *)event;
    host_prefetch(wave + offsetof(struct gpu_wave, counters), 2 * HOST_LINE_BYTES);
    host_prefetch(wave + offsetof(struct gpu_wave, pipeline.ready), 1);
    host_prefetch(wave + offsetof(struct gpu_wave, registers.vector), 1);
}

static ALWAYS_INLINE void prefetch_vgpr(const struct wave *registers, size_t index)
{
    host_prefetch(registers->vector + index * registers->lanes, 32 * sizeof(uint32_t));
    if (registers->lanes == MAX_LANES)
        host_prefetch(registers->vector + index * MAX_LANES + 32, 32 * sizeof(uint32_t));
}

static ALWAYS_INLINE void prefetch_port(const struct port *port, uint64_t cycle)
{
    host_prefetch(port, 1);
    host_prefetch(&port->taken[cycle / 64 % PORT_WORDS], 1);
}

static ALWAYS_INLINE void prefetch_wave(const struct gpu_wave *wave)
{
    host_prefetch(wave->busiest_note, 3 * HOST_LINE_BYTES);
    host_prefetch(wave->group, 3 * HOST_LINE_BYTES);
    host_prefetch(&wave->signals, 1);
    if (wave->state == WAVE_ENDING)
        return;
    host_prefetch(&wave->pipeline, sizeof wave->pipeline);
    host_prefetch(wave->registers.scalar, 1);
    host_prefetch(&wave->registers.scalar[REG_VCC], 1);
    host_prefetch(&wave->registers.scalar[REG_EXEC], 1);
    host_prefetch(wave->pipeline.ready, MIN(wave->pipeline.slot_count, 64) * sizeof(uint64_t));
    prefetch_port(&wave->alus->scalar, wave->cycle);
    prefetch_port(&wave->alus->vector, wave->cycle);
    struct near_uses uses = code_near_uses(wave->code, wave->statement);
    FOR_EACH_BIT(counter, uses.counters & low_bits(COUNTER_KM + 1))
        host_prefetch(counter_item(&wave->counters[counter], 0), 2 * HOST_LINE_BYTES);
    FOR_EACH_BIT(index, uses.vgprs)
        prefetch_vgpr(&wave->registers, index);
}

static ALWAYS_INLINE void prefetch_request(const struct memory_request *request)
{
    host_prefetch(request->wave, 1);
    if (request->access) {
        host_prefetch(request->access, 5 * HOST_LINE_BYTES);
        host_prefetch(request->wave->notes, 2 * HOST_LINE_BYTES);
    }
    host_prefetch(&request->wave->registers.vector, 1);
    for (unsigned i = 0; i < G_N_ELEMENTS(request->soon_used); i++)
        if (request->soon_used[i])
            host_prefetch(request->soon_used[i], 3 * HOST_LINE_BYTES);
    host_prefetch(request->trip.gl0, 1);
    for (unsigned i = 0; i < request->trip.line_count; i++)
        host_prefetch(request->trip.lines[i], 1);
}

/* Thousands of waves take short turns and outgrow the host's caches, so the state of the next event is
 * fetched while one happens: first what says where the rest is, and a turn later the rest. */
static ALWAYS_INLINE void prefetch_coming_events(const struct event_queue *events)
{
    if (events->count < MANY_EVENTS)
        return;
    const struct scheduled_event *heap = events->heap + 1;
    prefetch_event(heap[1].event);
    prefetch_event(heap[2].event);
    if (heap[0].event->kind == EVENT_WAVE)
        prefetch_wave((const struct gpu_wave *)heap[0].event);
    else if (((const struct memory_request *)heap[0].event)->wave)
        prefetch_request((const struct memory_request *)heap[0].event);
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
