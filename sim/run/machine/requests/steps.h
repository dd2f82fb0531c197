/* The steps of a request's life, for the files of this folder. */
#pragma once

#include "sim/exec/access.h"
#include "sim/run/machine/requests/requests.h"

/* The lanes of a request that lie in one space, while they are being issued or performed. */
struct request_part {
    struct access_event event;
    struct lane_shape *shape; /* May be NULL. */
    bool is_dense;            /* As that says, if it covers the whole access. */
    struct access_footprint footprint;
};

static inline struct memory_request *request_new(struct gpu *gpu, struct gpu_wave *wave,
                                                 const struct timed_instruction *decoded)
{
    struct memory_request *request =
        request_pool_take(&gpu->requests, &gpu->requests.spare_requests, sizeof *request);
    request->event.kind = EVENT_REQUEST;
    request->wave = wave;
    request->decoded = decoded;
    request->operation = decoded->operation;
    request->trip =
        (struct trip){wave->cu, &decoded->operation->access,      gpu->hierarchy.memory->kind, wave->cycle,
                      gpu->now, .tally = wave_tally(wave)->access};
    request->access = NULL;
    request->loaded = (struct unknown){0};
    request->statement = wave->statement;
    request->tick = wave->tick;
    request->spaces_left = 0;
    return request;
}

static inline struct access *request_add_access(struct gpu *gpu, struct memory_request *request)
{
    request->access =
        request_pool_take(&gpu->requests, &gpu->requests.spare_accesses, sizeof *request->access);
    request->trip.access = request->access;
    return request->access;
}

static inline void request_drop_access(struct gpu *gpu, struct memory_request *request)
{
    if (request->access)
        request_pool_give(&gpu->requests.spare_accesses, g_steal_pointer(&request->access));
}

static inline void request_free(struct gpu *gpu, struct memory_request *request)
{
    request_drop_access(gpu, request);
    request_pool_give(&gpu->requests.spare_requests, request);
}

static inline bool event_is_announced(struct gpu *gpu, const struct access_event *event)
{
    if (!event->operation->access.scalar)
        return true;
    uint64_t address = event->footprint->extents[0].start;
    const struct region *region = gpu_region_at(gpu, address);
    return !(region_holds(region, address, 1) && region->is_constant);
}

static inline void part_describe(struct request_part *part, const struct memory_request *request,
                                 enum space space, const struct lane_pattern *pattern, uint64_t base)
{
    part->event = (struct access_event){request->wave,
                                        request->statement,
                                        request->tick,
                                        request->operation,
                                        space,
                                        pattern ? pattern->size : request->access->size,
                                        &part->footprint,
                                        request->access,
                                        pattern,
                                        base,
                                        request->decoded->kind == ISSUE_COPY};
}

static inline void part_note_performed(struct gpu *gpu, struct request_part *part, bool changed)
{
    part->event.changed = changed;
    gpu->changes += changed && part->event.space != SPACE_SCRATCH;
    if (event_is_announced(gpu, &part->event))
        NOTIFY(gpu, access_performed, &part->event);
}

/* NULL if the caches have no part in its data. */
static inline const struct trip *data_trip(const struct gpu *gpu, const struct memory_request *request)
{
    return request->wave->is_host || gpu->is_untimed || request->decoded->kind == ISSUE_COPY ? NULL
                                                                                             : &request->trip;
}

/* Whoever watches for spinning waves looks at their lanes. */
static inline bool load_may_go_by_pattern(const struct gpu *gpu, const struct timed_instruction *decoded)
{
    return decoded->operation->access.kind == ACCESS_LOAD && !decoded->may_spin && !gpu->host;
}

/* Times its part in global memory, and returns when that is performed. */
uint64_t request_route(struct gpu *gpu, struct memory_request *request,
                       const struct access_footprint *footprint, struct completion *completion);
/* Its `spaces_left` are performed at that cycle. */
void request_put_off(struct gpu *gpu, struct memory_request *request, uint64_t cycle);

/* These move data between memory and the request's access, and the last from there to the wave. */
void part_perform_lds(struct gpu *gpu, struct memory_request *request, struct request_part *part);
void part_perform_global(struct gpu *gpu, struct memory_request *request, struct request_part *part);
void request_deliver(struct gpu *gpu, struct memory_request *request);
/* Both at once, for a load that has no access. */
void part_perform_pattern(struct gpu *gpu, struct memory_request *request, struct request_part *part);

/* Shortcuts. Each is false, and has done nothing, if the access has to go the ordinary way. */
bool request_gather(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                    struct completion *completion);
bool request_constants(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                       struct completion *completion);
