/* Loads that need no address worked out for each lane. */
#include "sim/run/machine/requests/lds.h"
#include "sim/run/machine/requests/steps.h"
#include "sim/run/memory/gather.h"
#include "sim/run/memory/transfer.h"

static bool gather_lds(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                       struct completion *completion)
{
    const struct gather *gather = decoded->gather;
    const struct lane_pattern *pattern = gather->pattern;
    struct workgroup *group = wave->group;
    int64_t base = (int64_t)*wave_register(&wave->registers, gather->load.address) + gather->load.offsets[0];
    if (group->unknown_lds.origins ||
        base + (int64_t)pattern->hull.end > (int64_t)MIN(gpu->lds_limit, group->lds.size))
        return false;
    struct access_footprint footprint;
    lane_pattern_footprint(pattern, base, &footprint);
    struct access_event event = {
        wave, wave->statement, wave->tick, decoded->operation, SPACE_LDS, pattern->size, &footprint,
        NULL, pattern,         base};
    gpu_announce_access(gpu, &event);
    if (!gpu->is_untimed)
        lds_book(gpu, wave, ACCESS_LOAD, gather->load.word_count, gather->passes, completion);
    memcpy(&event.first_word, group->lds.bytes + base, sizeof event.first_word);
    NOTIFY(gpu, access_performed, &event);
    gather_from_lds(gather, &wave->registers, group->lds.bytes);
    return true;
}

static bool gather_global(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                          struct completion *completion)
{
    const struct lane_pattern *pattern = decoded->gather->pattern;
    uint64_t base = plain_load_address(decoded->operation, &wave->registers);
    if (!load_may_go_by_pattern(gpu, decoded) ||
        !gpu_holds_bytes(gpu, SPACE_GLOBAL, base + pattern->hull.start,
                         pattern->hull.end - pattern->hull.start))
        return false;
    struct memory_request *request = request_new(gpu, wave, decoded);
    struct request_part part;
    lane_pattern_footprint(pattern, base, &part.footprint);
    part_describe(&part, request, SPACE_GLOBAL, pattern, base);
    gpu_announce_access(gpu, &part.event);
    uint64_t perform = request_route(gpu, request, &part.footprint, completion);
    if (perform > wave->cycle) {
        request->spaces_left = 1 << SPACE_GLOBAL;
        request->pattern = pattern;
        request->base = base;
        request_put_off(gpu, request, perform);
    } else {
        part_perform_pattern(gpu, request, &part);
        request_free(gpu, request);
    }
    return true;
}

bool request_gather(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                    struct completion *completion)
{
    return gather_matches(decoded->gather, &wave->registers) &&
           (decoded->gather->load.space == SPACE_LDS ? gather_lds : gather_global)(gpu, wave, decoded,
                                                                                   completion);
}

/* Nearly every wave starts by loading its arguments, which no observer hears of. */
bool request_constants(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                       struct completion *completion)
{
    if (gpu->takes_long_way || wave->registers.unknown || gpu->hierarchy.memory->unknown.origins)
        return false;
    const struct operand *result = &decoded->operation->instruction->operands[0];
    uint64_t start = plain_load_address(decoded->operation, &wave->registers),
             size = result->count * sizeof(uint32_t);
    const struct region *region = gpu_region_at(gpu, start);
    if (!region_holds(region, start, size) || !region->is_constant)
        return false;
    struct memory_request *request = request_new(gpu, wave, decoded);
    struct access_footprint footprint;
    footprint.count = 1;
    footprint.extents[0] = (struct extent){start, start + size};
    request_route(gpu, request, &footprint, completion);
    transfer_bytes(start, &wave->registers.scalar[result->reg], size, &gpu->hierarchy,
                   data_trip(gpu, request));
    request_free(gpu, request);
    return true;
}
