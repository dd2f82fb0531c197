/* Invalidates and write-backs. */
#include "sim/run/machine/requests/steps.h"

/* It finishes after the CU's queued writes, and after the wave's own reads. */
static void issue_write_back(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                             struct completion *completion)
{
    uint64_t reads =
        MAX(counter_drained(&wave->counters[COUNTER_LOAD]), counter_drained(&wave->counters[COUNTER_DS]));
    uint64_t perform = MAX(wave->cycle, MAX(reads, gpu->hierarchy.cus[wave->cu].last_write)) + 1;
    bool is_far = decoded->caches.writes_back & CACHE_BIT(CACHE_GL2);
    completion->other = perform + (is_far ? gpu->machine->mall_latency : gpu->machine->gl2_latency);
    if (completion->stages)
        trace_operation_stage(completion->stages, TRACE_GL2, TRACE_PASS, wave->cycle);
    if (gpu->host)
        request_put_off(gpu, request_new(gpu, wave, decoded), perform);
}

void request_cache_control(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                           struct completion *completion)
{
    const struct cache_effect *effect = &decoded->caches;
    completion->other = wave->cycle + gpu->machine->invalidate_latency;
    if (wave->is_host)
        return;
    if (gpu->host && (effect->invalidates & CACHE_BIT(CACHE_GL2)))
        host_invalidate(gpu->host, effect->scope);
    hierarchy_invalidate(&gpu->hierarchy, wave->cu, effect->invalidates);
    if (decoded_opcode(decoded)->action != ACTION_WRITE_BACK)
        NOTIFY(gpu, invalidated, wave, effect);
    if (effect->writes_back)
        issue_write_back(gpu, wave, decoded, completion);
    else if (completion->stages)
        trace_operation_stage(completion->stages,
                              effect->invalidates & CACHE_BIT(CACHE_SCALAR) ? TRACE_SCALAR_CACHE : TRACE_GL0,
                              TRACE_PASS, wave->cycle);
}
