/* Thousands of waves take short turns and outgrow the host's caches, so the state of the next event is
 * fetched while one happens: first what says where the rest is, and a turn later the rest. */
#pragma once

#include "sim/exec/number.h"
#include "sim/run/machine/gpu.h"

enum { MANY_EVENTS = 64 };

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
