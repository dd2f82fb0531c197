#include "sim/run/machine/requests.h"

#include "sim/run/machine/lds.h"
#include "sim/run/memory/gather.h"
#include "sim/run/memory/transfer.h"

/* Far above any buffer. Scratch has addresses only so that the caches can time it. */
#define SCRATCH_ADDRESS (UINT64_C(1) << 56)

enum { EXTENTS_KEPT = 4 };

/* The lanes of a request that lie in one space, while they are being issued or performed. */
struct request_part {
    struct access_event event;
    struct lane_shape *shape; /* May be NULL. */
    bool is_dense;            /* As that says, if it covers the whole access. */
    struct access_footprint footprint;
};

struct memory_request {
    struct gpu_event event;
    GList link; /* In its CU's queue. */
    struct memory_request *next_spare;
    struct gpu_wave *wave; /* NULL once it has been performed. */
    const struct timed_instruction *decoded;
    const struct operation *operation; /* Its own, or one half of a copy. */
    struct trip trip;
    uint32_t statement, tick;
    unsigned spaces_left; /* A bit for each enum space that is still to be performed. */
    /* Of its part in global memory. A longer footprint is worked out again. */
    bool is_dense;
    const struct lane_pattern *pattern;
    unsigned extent_count;
    struct extent extents[EXTENTS_KEPT];
    struct unknown loaded;
    struct access access;
};

static struct memory_request *request_new(struct gpu *gpu, struct gpu_wave *wave,
                                          const struct timed_instruction *decoded)
{
    struct memory_request *request = gpu->spare_requests;
    gpu->spare_requests = request ? request->next_spare : NULL;
    request = request ? request : ARENA_NEW(&gpu->request_arena, struct memory_request, 1);
    request->event.kind = EVENT_REQUEST;
    request->wave = wave;
    request->decoded = decoded;
    request->operation = decoded->operation;
    request->trip = (struct trip){
        wave->cu,         &decoded->operation->access, gpu->hierarchy.memory->kind, wave->cycle, gpu->now,
        &request->access, wave_tally(wave)->access};
    request->loaded = (struct unknown){0};
    request->statement = wave->statement;
    request->tick = wave->tick;
    request->spaces_left = 0;
    return request;
}

static void request_free(struct gpu *gpu, struct memory_request *request)
{

    request->next_spare = gpu->spare_requests;
    gpu->spare_requests = request;
}

static GQueue *queue_of(const struct gpu_wave *wave)
{
    return &wave->group->wgp->requests[wave->cu_in_wgp];
}

static void put_off(struct gpu *gpu, struct memory_request *request, uint64_t cycle)
{
    request->wave->requests++;
    request->link = (GList){.data = request};
    g_queue_push_tail_link(queue_of(request->wave), &request->link);
    event_queue_push(&gpu->events, cycle, &request->event);
}

/* Lanes that are out of bounds are taken out of the access, and read zero. The first is a fault. */
static void drop_strays(struct gpu *gpu, struct gpu_wave *wave, struct access *access, enum space space)
{
    unsigned strays = 0;
    for (unsigned i = 0; i < access->part_count; i++) {
        struct access_part *part = &access->parts[i];
        FOR_EACH_LANE(lane, part->lanes[space]) {
            if (gpu_holds_bytes(gpu, space, part->address[lane], access->size))
                continue;
            if (strays++ == 0)
                gpu_fault(gpu, wave,
                          (struct wave_fault){FAULT_OUT_OF_BOUNDS, .space = space, .lane = lane,
                                              .size = access->size, .address = part->address[lane]});
            part->lanes[space] &= ~(UINT64_C(1) << lane);
            for (unsigned word = access_first_word(access, i); word < access_first_word(access, i + 1);
                 word++)
                access->data.word[word][lane] = 0;
        }
    }
}

static inline bool is_announced(struct gpu *gpu, const struct access_event *event)
{
    if (!event->operation->access.scalar)
        return true;
    uint64_t address = event->footprint->extents[0].start;
    const struct region *region = gpu_region_at(gpu, address);
    return !(region_holds(region, address, 1) && region->is_constant);
}

static void describe_part(struct request_part *part, const struct memory_request *request, enum space space,
                          const struct lane_pattern *pattern)
{
    part->event = (struct access_event){request->wave,
                                        request->statement,
                                        request->tick,
                                        request->operation,
                                        space,
                                        request->access.size,
                                        &part->footprint,
                                        &request->access,
                                        pattern,
                                        pattern ? request->access.parts[0].address[0] : 0,
                                        request->decoded->kind == ISSUE_COPY};
}

G_GNUC_NO_INLINE static bool find_part(struct gpu *gpu, struct memory_request *request, enum space space,
                                       struct request_part *part)
{
    struct gpu_wave *wave = request->wave;
    struct access *access = &request->access;
    struct access_footprint *footprint = &part->footprint;
    bool has_no_shape = gpu->takes_long_way || request->decoded->kind == ISSUE_COPY;
    part->shape = has_no_shape
                      ? NULL
                      : shapes_footprint(&wave->code->shapes, wave->statement, access, space, footprint);
    if (has_no_shape)
        footprint_of(footprint, access, space);
    if (!gpu_holds(gpu, space, footprint)) {
        drop_strays(gpu, wave, access, space);
        footprint_of(footprint, access, space);
        part->shape = NULL;
    }
    if (footprint->count == 0)
        return false;

    part->is_dense = part->shape && part->shape->is_dense && access_lanes_in(access, space) == access->lanes;
    describe_part(part, request, space, part->shape ? part->shape->pattern : NULL);
    if (is_announced(gpu, &part->event))
        gpu_announce_access(gpu, &part->event);
    return true;
}

/* Finds and announces the request's part in one space. False if it has none. */
static inline bool reaches(struct gpu *gpu, struct memory_request *request, enum space space,
                           struct request_part *part)
{
    return access_lanes_in(&request->access, space) && find_part(gpu, request, space, part);
}

static void note_performed(struct gpu *gpu, struct request_part *part, bool changed)
{
    part->event.changed = changed;
    gpu->changes += changed && part->event.space != SPACE_SCRATCH;
    if (is_announced(gpu, &part->event))
        NOTIFY(gpu, access_performed, &part->event);
}

static void perform_lds(struct gpu *gpu, struct memory_request *request, struct request_part *part)
{
    struct workgroup *group = request->wave->group;
    const struct operation *operation = request->operation;
    unknown_words_access(&group->unknown_lds, &request->access, operation->access.kind, SPACE_LDS,
                         &request->loaded);
    note_performed(gpu, part, transfer_lds(operation, &request->access, &group->lds, part->is_dense));
}

static void perform_global(struct gpu *gpu, struct memory_request *request, struct request_part *part)
{
    const struct operation *operation = request->operation;
    const struct access_form *form = &operation->access;

    struct memory *memory = gpu->hierarchy.memory;
    unknown_words_access(&memory->unknown, &request->access, form->kind, SPACE_GLOBAL, &request->loaded);
    if (memory->clobbered_by != NO_STATEMENT && !form->scalar)
        request->loaded = (struct unknown){request->access.lanes, memory->clobbered_by};

    bool is_host = request->wave->is_host;
    struct host_word *word = host_word_at(gpu->host, &part->footprint);
    if (word)
        host_before_access(gpu->host, word, is_host ? NULL : form);
    bool changed = transfer_global(operation, &request->access, &gpu->hierarchy,
                                   is_host || gpu->is_untimed || part->event.is_copy ? NULL : &request->trip,
                                   part->is_dense);
    if (form->kind != ACCESS_LOAD && !is_host)
        hierarchy_wrote(&gpu->hierarchy, request->wave->cu, &part->footprint);
    if (word)
        host_after_access(gpu->host, word, is_host ? NULL : form);
    note_performed(gpu, part, changed);
}

static void deliver(struct gpu *gpu, struct memory_request *request)
{
    const struct operation *operation = request->operation;
    if (!operation->access.returns)
        return;
    request->access.data.unknown = request->loaded;
    if (!access_complete(operation, &request->wave->registers, request->access.lanes, &request->access.data))
        gpu_fault(gpu, request->wave,
                  (struct wave_fault){FAULT_UNKNOWN_VALUE, "EXEC", request->loaded.origin});
}

/* Returns when it is performed. Stress puts that off, to let other accesses overtake it. */
static uint64_t issue_lds(struct gpu *gpu, struct memory_request *request, struct request_part *part,
                          struct completion *completion)
{
    struct gpu_wave *wave = request->wave;
    const struct access *access = &request->access;
    enum access_kind kind = request->trip.form->kind;
    flat_store_reach(&wave->group->lds, footprint_end(&part->footprint));
    unsigned passes =
        gpu->is_untimed ? 1 : lds_passes(gpu->machine, access, kind, &part->footprint, part->shape);
    if (!gpu->is_untimed)
        lds_book(gpu, wave, kind, access_first_word(access, access->part_count), passes, completion);
    if (gpu->jitter.is_wild && !part->event.is_copy) {
        request->spaces_left |= 1 << SPACE_LDS;
        uint64_t arrival = wave->cycle + jitter_delay(&gpu->jitter, gpu->machine->lds_load_latency);
        wave->last_lds = MAX(wave->last_lds, arrival) + 1;
        completion->lds += wave->last_lds - wave->cycle;
        return wave->last_lds;
    }
    if (request->decoded->gather && part->event.pattern && part->shape->lanes == wave->registers.lanes)
        gather_learn(request->decoded->gather, &wave->registers, &part->footprint, part->event.pattern,
                     passes);
    perform_lds(gpu, request, part);
    return wave->cycle;
}

/* Returns when it is performed. */
static uint64_t route_access(struct gpu *gpu, const struct memory_request *request,
                             const struct access_footprint *footprint, struct completion *completion)
{
    if (gpu->is_untimed)
        return request->trip.issue;
    struct route route = hierarchy_route(&gpu->hierarchy, &request->trip, footprint);
    request->trip.tally->latency += route.done - request->trip.issue;
    if (route.done > completion->other) {
        completion->other = route.done;
        completion->other_queueing = route.queueing;
    }
    if (completion->stages && completion->stages->stage_count == 0)
        hierarchy_trace(&gpu->hierarchy, &request->trip, &route,
                        hierarchy_is_stale(&gpu->hierarchy, &request->trip, footprint), completion->stages);
    return route.perform;
}

static void issue_scratch(struct gpu *gpu, struct memory_request *request, struct request_part *part,
                          struct completion *completion)
{
    struct gpu_wave *wave = request->wave;
    const struct operation *operation = request->operation;
    struct access_footprint *footprint = &part->footprint;
    unsigned lanes = wave->registers.lanes;
    gpu->scratch_bytes += flat_store_reach(&wave->scratch, scratch_bytes(footprint_end(footprint), lanes));
    if (gpu->scratch_bytes > MAX_SCRATCH_BYTES)
        gpu_fault(gpu, wave, (struct wave_fault){FAULT_TOO_MUCH_SCRATCH});
    unknown_words_access(&wave->unknown_scratch, &request->access, operation->access.kind, SPACE_SCRATCH,
                         &request->loaded);
    note_performed(gpu, part,
                   transfer_scratch(operation, &request->access, footprint, &wave->scratch, lanes));

    /* Timed as if every lane were at the first one's address, which is how compilers mostly use it. */
    uint64_t base = SCRATCH_ADDRESS + wave->number * scratch_bytes(MAX_SCRATCH_PER_LANE, lanes);
    uint64_t start = base + scratch_offset(footprint->extents[0].start / 4 * 4, 0, lanes);
    footprint->count = 1;
    footprint->extents[0] = (struct extent){start, start + scratch_bytes(request->access.size, lanes)};
    request->trip.kind = MEMORY_COHERENT; /* No host shares it. */
    request->trip.is_scratch = true;
    route_access(gpu, request, footprint, completion);
}

/* Returns when it is performed. */
static uint64_t issue_global(struct gpu *gpu, struct memory_request *request, struct request_part *part,
                             struct completion *completion)
{
    struct gpu_wave *wave = request->wave;
    const struct host_word *word = host_word_at(gpu->host, &part->footprint);
    if (word)
        request->trip.kind = word->kind;
    uint64_t perform = wave->is_host ? wave->cycle : route_access(gpu, request, &part->footprint, completion);
    if (perform <= wave->cycle || part->event.is_copy) {
        perform_global(gpu, request, part);
        return perform;
    }
    request->spaces_left |= 1 << SPACE_GLOBAL;
    request->is_dense = part->is_dense;
    request->pattern = part->event.pattern;
    request->extent_count = part->footprint.count;
    memcpy(request->extents, part->footprint.extents, sizeof request->extents);
    return perform;
}

static bool issue_gather(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                         struct completion *completion)
{
    const struct lds_gather *gather = decoded->gather;
    struct workgroup *group = wave->group;
    struct access_footprint footprint;
    if (gpu->takes_long_way || group->unknown_lds.origins ||
        !gather_matches(gather, &wave->registers, (int64_t)MIN(gpu->lds_limit, group->lds.size), &footprint))
        return false;
    struct access_event event = {wave,
                                 wave->statement,
                                 wave->tick,
                                 decoded->operation,
                                 SPACE_LDS,
                                 gather->load.size,
                                 &footprint,
                                 NULL,
                                 gather->pattern,
                                 *wave_register(&wave->registers, gather->load.address) +
                                     gather->load.offsets[0]};
    gpu_announce_access(gpu, &event);
    if (!gpu->is_untimed)
        lds_book(gpu, wave, ACCESS_LOAD, gather->load.word_count, gather->passes, completion);
    NOTIFY(gpu, access_performed, &event);
    gather_load(gather, &wave->registers, group->lds.bytes);
    return true;
}

void request_access(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                    struct completion *completion)
{
    if (decoded->gather && issue_gather(gpu, wave, decoded, completion))
        return;
    struct memory_request *request = request_new(gpu, wave, decoded);
    struct unknown address = access_describe(decoded->operation, &wave->registers, &request->access);
    if (address.lanes) {
        gpu_fault(gpu, wave, (struct wave_fault){FAULT_UNKNOWN_VALUE, "the address", address.origin});
        request_free(gpu, request);
        return;
    }
    if (G_UNLIKELY(request->access.fault))
        gpu_fault(gpu, wave, (struct wave_fault){FAULT_BAD_ACCESS, .access = &request->access});
    uint64_t perform = wave->cycle;
    struct request_part part;
    if (reaches(gpu, request, SPACE_GLOBAL, &part))
        perform = issue_global(gpu, request, &part, completion);
    if (reaches(gpu, request, SPACE_SCRATCH, &part))
        issue_scratch(gpu, request, &part, completion);
    if (reaches(gpu, request, SPACE_LDS, &part)) {
        uint64_t lds = issue_lds(gpu, request, &part, completion);
        perform = MAX(perform, lds);
    }
    if (request->spaces_left) {
        put_off(gpu, request, perform);
        return;
    }
    deliver(gpu, request);
    request_free(gpu, request);
}

static void copy_half(struct gpu *gpu, struct memory_request *request, const struct copy_batch *batch,
                      enum space space, struct completion *completion)
{
    struct access_part *lanes = &request->access.parts[0];
    memset(lanes->lanes, 0, sizeof lanes->lanes);
    lanes->lanes[space] = request->access.lanes = batch->lanes & ~(space == SPACE_GLOBAL ? batch->zeros : 0);
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        lanes->address[lane] = space == SPACE_GLOBAL ? batch->global[lane] : batch->lds[lane];
    request->access.data.unknown = request->loaded;
    struct request_part part;
    if (reaches(gpu, request, space, &part))
        (space == SPACE_GLOBAL ? issue_global : issue_lds)(gpu, request, &part, completion);
}

void request_copy(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                  const struct copy_batch *batch, struct completion *completion)
{
    struct memory_request *request = request_new(gpu, wave, decoded);
    struct operation half = {decoded->operation->instruction};
    request->operation = &half;
    request->trip.form = &half.access;
    request->access.part_count = 1;
    request->access.size = batch->size;
    FOR_EACH_LANE(lane, batch->zeros)
        for (unsigned word = 0; word < MAX_ACCESS_WORDS; word++)
            request->access.data.word[word][lane] = 0;
    for (enum access_kind kind = ACCESS_LOAD; kind <= ACCESS_STORE; kind++) {
        bool is_global = (kind == ACCESS_LOAD) == (decoded_opcode(decoded)->action == ACTION_ASYNC_TO_LDS);
        half.access = (struct access_form){
            kind, is_global ? decoded->caches.scope : SCOPE_CU,
            .is_multicast = is_global && (half.instruction->opcode->traits & OPCODE_MULTICAST)};
        copy_half(gpu, request, batch, is_global ? SPACE_GLOBAL : SPACE_LDS, completion);
    }
    request_free(gpu, request);
}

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
        put_off(gpu, request_new(gpu, wave, decoded), perform);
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

static void perform_later(struct gpu *gpu, struct memory_request *request, enum space space)
{
    struct request_part part;
    part.is_dense = space == SPACE_GLOBAL && request->is_dense;
    part.footprint.count = request->extent_count;
    if (space == SPACE_GLOBAL && request->extent_count <= EXTENTS_KEPT)
        memcpy(part.footprint.extents, request->extents, sizeof request->extents);
    else
        footprint_of(&part.footprint, &request->access, space);
    describe_part(&part, request, space, space == SPACE_GLOBAL ? request->pattern : NULL);
    (space == SPACE_LDS ? perform_lds : perform_global)(gpu, request, &part);
}

static void perform(struct gpu *gpu, struct memory_request *request)
{
    if (request->decoded->kind == ISSUE_CACHE_CONTROL) {
        host_write_back(gpu->host, request->decoded->caches.scope);
    } else {
        if (request->spaces_left & 1 << SPACE_LDS)
            perform_later(gpu, request, SPACE_LDS);
        if (request->spaces_left & 1 << SPACE_GLOBAL)
            perform_later(gpu, request, SPACE_GLOBAL);
        deliver(gpu, request);
    }
    g_queue_unlink(queue_of(request->wave), &request->link);
    request->wave->requests--;
    request->wave = NULL;
}

void request_arrive(struct gpu *gpu, struct gpu_event *event)
{
    struct memory_request *request = (struct memory_request *)event;
    if (request->wave)
        perform(gpu, request);
    request_free(gpu, request);
}

/* The CU's older requests go first, to keep each address in order. */
void requests_hurry(struct gpu *gpu, struct gpu_wave *wave)
{
    while (wave->requests > 0)
        perform(gpu, queue_of(wave)->head->data);
}
