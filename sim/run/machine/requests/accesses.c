/* Issues an access: finds its part in each space, announces it and times it. */
#include "sim/run/machine/requests/lds.h"
#include "sim/run/machine/requests/steps.h"
#include "sim/run/memory/gather.h"
#include "sim/run/memory/transfer.h"

/* Far above any buffer. Scratch has addresses only so that the caches can time it. */
#define SCRATCH_ADDRESS (UINT64_C(1) << 56)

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

G_GNUC_NO_INLINE static bool find_part(struct gpu *gpu, struct memory_request *request, enum space space,
                                       struct request_part *part)
{
    struct gpu_wave *wave = request->wave;
    struct access *access = request->access;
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
    const struct lane_pattern *pattern = part->shape ? part->shape->pattern : NULL;
    part_describe(part, request, space, pattern, pattern ? access->parts[0].address[0] : 0);
    if (event_is_announced(gpu, &part->event))
        gpu_announce_access(gpu, &part->event);
    return true;
}

/* Finds and announces the request's part in one space. False if it has none. */
static inline bool reaches(struct gpu *gpu, struct memory_request *request, enum space space,
                           struct request_part *part)
{
    return access_lanes_in(request->access, space) && find_part(gpu, request, space, part);
}

static inline void learn_gather(const struct memory_request *request, const struct request_part *part,
                                unsigned passes)
{
    if (request->decoded->gather && part->event.pattern &&
        part->shape->lanes == request->wave->registers.lanes)
        gather_learn(request->decoded->gather, &request->wave->registers, part->event.pattern, passes);
}

/* Returns when it is performed. Stress puts that off, to let other accesses overtake it. */
static uint64_t issue_lds(struct gpu *gpu, struct memory_request *request, struct request_part *part,
                          struct completion *completion)
{
    struct gpu_wave *wave = request->wave;
    const struct access *access = request->access;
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
    learn_gather(request, part, passes);
    part_perform_lds(gpu, request, part);
    return wave->cycle;
}

uint64_t request_route(struct gpu *gpu, struct memory_request *request,
                       const struct access_footprint *footprint, struct completion *completion)
{
    if (gpu->is_untimed)
        return request->trip.issue;
    struct route route;
    hierarchy_route(&gpu->hierarchy, &request->trip, footprint, &route);

    request->trip.tally->latency += route.done - request->trip.issue;
    if (route.done > completion->other) {
        completion->other = route.done;
        completion->other_queueing.cycles = route.queueing.cycles;
        completion->other_queueing.resource = route.queueing.resource;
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
    unknown_words_access(&wave->unknown_scratch, request->access, operation->access.kind, SPACE_SCRATCH,
                         &request->loaded);
    part_note_performed(gpu, part,
                        transfer_scratch(operation, request->access, footprint, &wave->scratch, lanes));

    /* Timed as if every lane were at the first one's address, which is how compilers mostly use it. */
    uint64_t base = SCRATCH_ADDRESS + wave->number * scratch_bytes(MAX_SCRATCH_PER_LANE, lanes);
    uint64_t start = base + scratch_offset(footprint->extents[0].start / 4 * 4, 0, lanes);
    footprint->count = 1;
    footprint->extents[0] = (struct extent){start, start + scratch_bytes(request->access->size, lanes)};
    request->trip.kind = MEMORY_COHERENT; /* No host shares it. */
    request->trip.is_scratch = true;
    request_route(gpu, request, footprint, completion);
}

/* Returns when it is performed. */
static uint64_t issue_global(struct gpu *gpu, struct memory_request *request, struct request_part *part,
                             struct completion *completion)
{
    struct gpu_wave *wave = request->wave;
    const struct host_word *word = host_word_at(gpu->host, &part->footprint);
    if (word)
        request->trip.kind = word->kind;
    learn_gather(request, part, 0);
    uint64_t perform =
        wave->is_host ? wave->cycle : request_route(gpu, request, &part->footprint, completion);
    if (perform <= wave->cycle || part->event.is_copy) {
        part_perform_global(gpu, request, part);
        return perform;
    }
    request->spaces_left |= 1 << SPACE_GLOBAL;
    request->is_dense = part->is_dense;
    request->pattern = part->event.pattern;
    request->base = part->event.base;
    return perform;
}

/* Returns when it is performed. */
static uint64_t issue_parts(struct gpu *gpu, struct memory_request *request, struct completion *completion)
{
    uint64_t perform = request->wave->cycle;
    struct request_part part;
    if (reaches(gpu, request, SPACE_GLOBAL, &part))
        perform = issue_global(gpu, request, &part, completion);
    if (reaches(gpu, request, SPACE_SCRATCH, &part))
        issue_scratch(gpu, request, &part, completion);
    if (reaches(gpu, request, SPACE_LDS, &part)) {
        uint64_t lds = issue_lds(gpu, request, &part, completion);
        perform = MAX(perform, lds);
    }
    return perform;
}

void request_access(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                    struct completion *completion)
{
    if (decoded->gather ? request_gather(gpu, wave, decoded, completion)
                        : decoded->loads_scalars && request_constants(gpu, wave, decoded, completion))
        return;
    struct memory_request *request = request_new(gpu, wave, decoded);
    struct unknown address =
        access_describe(decoded->operation, &wave->registers, request_add_access(gpu, request));
    if (address.lanes) {
        gpu_fault(gpu, wave, (struct wave_fault){FAULT_UNKNOWN_VALUE, "the address", address.origin});
        request_free(gpu, request);
        return;
    }
    if (G_UNLIKELY(request->access->fault))
        gpu_fault(gpu, wave, (struct wave_fault){FAULT_BAD_ACCESS, .access = request->access});
    uint64_t perform = issue_parts(gpu, request, completion);
    if (request->spaces_left) {
        if (request->spaces_left == 1 << SPACE_GLOBAL && request->pattern &&
            load_may_go_by_pattern(gpu, decoded) &&
            access_lanes_in(request->access, SPACE_GLOBAL) == wave_all_lanes(&wave->registers))
            request_drop_access(gpu, request);
        request_put_off(gpu, request, perform);
        return;
    }
    request_deliver(gpu, request);
    request_free(gpu, request);
}

static void copy_half(struct gpu *gpu, struct memory_request *request, const struct copy_batch *batch,
                      enum space space, struct completion *completion)
{
    struct access_part *lanes = &request->access->parts[0];
    memset(lanes->lanes, 0, sizeof lanes->lanes);
    lanes->lanes[space] = request->access->lanes = batch->lanes & ~(space == SPACE_GLOBAL ? batch->zeros : 0);
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        lanes->address[lane] = space == SPACE_GLOBAL ? batch->global[lane] : batch->lds[lane];
    request->access->data.unknown = request->loaded;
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
    request_add_access(gpu, request)->part_count = 1;
    request->access->size = batch->size;
    FOR_EACH_LANE(lane, batch->zeros)
        for (unsigned word = 0; word < MAX_ACCESS_WORDS; word++)
            request->access->data.word[word][lane] = 0;
    for (enum access_kind kind = ACCESS_LOAD; kind <= ACCESS_STORE; kind++) {
        bool is_global = (kind == ACCESS_LOAD) == (decoded_opcode(decoded)->action == ACTION_ASYNC_TO_LDS);
        half.access = (struct access_form){
            kind, is_global ? decoded->caches.scope : SCOPE_CU,
            .is_multicast = is_global && (half.instruction->opcode->traits & OPCODE_MULTICAST)};
        copy_half(gpu, request, batch, is_global ? SPACE_GLOBAL : SPACE_LDS, completion);
    }
    request_free(gpu, request);
}
