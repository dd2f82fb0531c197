/* Memory instructions, from their issue to the moment when they are performed. LDS, scratch, scalar loads and
 * hits in GL0 are performed as they issue; the rest wait in the event queue until they reach GL2. */
#include "sim/run/inquiry.h"
#include "sim/run/machine/gather.h"
#include "sim/run/memory/transfer.h"
#include "sim/run/races/publications.h"

/* Far above any buffer. Scratch has addresses only so that the caches can time it. */
#define SCRATCH_ADDRESS (UINT64_C(1) << 56)

enum { MAX_SCRATCH_BYTES = GIB, WORK_PER_EXTENT = 8 };

struct memory_request {
    struct gpu_event event;
    GList link; /* In its CU's queue. */
    struct memory_request *next_spare;
    struct gpu_wave *wave; /* NULL once it has been performed. */
    const struct timed_instruction *decoded;
    unsigned spaces_left; /* A bit for each enum space that is still to be performed. */
    struct trip trip;
    struct access_shape *shape; /* Of the space being issued; may be NULL. */
    bool is_dense;              /* As that says, if it covers the whole access. */
    struct handover handover;
    struct unknown loaded;
    struct access access;
};

static struct memory_request *request_new(struct gpu *gpu, struct gpu_wave *wave,
                                          const struct timed_instruction *decoded)
{
    struct memory_request *request =
        gpu->spare_requests ? gpu->spare_requests : g_new0(struct memory_request, 1);
    gpu->spare_requests = request->next_spare;
    request->event.kind = EVENT_REQUEST;
    request->wave = wave;
    request->decoded = decoded;
    request->spaces_left = 0;
    request->trip =
        (struct trip){wave->cu, &decoded->operation->access, MEMORY_COHERENT, wave->cycle, gpu->now};
    request->handover = (struct handover){0};
    request->loaded = (struct unknown){0};
    return request;
}

static void request_free(struct gpu *gpu, struct memory_request *request)
{
    request->next_spare = gpu->spare_requests;
    gpu->spare_requests = request;
}

static GQueue *queue_of(const struct gpu_wave *wave)
{
    return &wave->group->wgp->requests[wave->cu % CUS_PER_WGP];
}

static void put_off(struct gpu *gpu, struct memory_request *request, uint64_t cycle)
{
    request->wave->requests++;
    request->link = (GList){.data = request};
    g_queue_push_tail_link(queue_of(request->wave), &request->link);
    event_queue_push(&gpu->events, cycle, &request->event);
}

static void perform_lds(struct gpu *gpu, struct memory_request *request)
{
    struct workgroup *group = request->wave->group;
    const struct operation *operation = request->decoded->operation;
    unknown_words_access(&group->unknown_lds, &request->access, operation->access.kind, SPACE_LDS,
                         &request->loaded);
    gpu->changes += transfer_lds(operation, &request->access, &group->lds, request->is_dense);
}

static void perform_global(struct gpu *gpu, struct memory_request *request,
                           const struct access_footprint *footprint)
{
    const struct operation *operation = request->decoded->operation;
    const struct access_form *form = &operation->access;
    struct gpu_wave *wave = request->wave;
    unknown_words_access(&gpu->unknown_memory, &request->access, form->kind, SPACE_GLOBAL, &request->loaded);
    if (gpu->clobbered_by != NO_STATEMENT && !form->scalar)
        request->loaded = (struct unknown){request->access.lanes, gpu->clobbered_by};

    struct host_word *word = host_word_at(gpu->host, footprint);
    if (wave->is_host) {
        if (word)
            host_enter(gpu->host, word);
        transfer_global(operation, &request->access, &gpu->hierarchy, NULL, false);
        if (word)
            host_leave(gpu->host, word);
        return;
    }
    /* A scalar load goes no further than GL2. */
    enum scope scope = form->scalar ? SCOPE_CU : form->scope;
    if (word)
        host_before_device(gpu->host, word, scope);
    bool changed =
        transfer_global(operation, &request->access, &gpu->hierarchy, &request->trip, request->is_dense);
    gpu->changes += changed;
    if (gpu->inquiry && (changed || request->decoded->may_spin))
        spins_note_access(gpu, wave, &request->access, changed, footprint);
    if (form->kind != ACCESS_LOAD)
        hierarchy_wrote(&gpu->hierarchy, wave->cu, footprint);
    if (word)
        host_after_device(gpu->host, word, scope, form->kind != ACCESS_LOAD);
    if (gpu->inquiry)
        detector_perform(&request->handover, &wave->order, &gpu->inquiry->shadow, footprint);
}

static void deliver(struct gpu *gpu, struct memory_request *request)
{
    const struct operation *operation = request->decoded->operation;
    if (!operation->access.returns)
        return;
    request->access.data.unknown = request->loaded;
    if (!access_complete(operation, &request->wave->registers, request->access.lanes, &request->access.data))
        gpu_stop_at_unknown(gpu, request->wave, "EXEC", request->loaded.origin);
}

static struct handover observe(struct gpu *gpu, struct memory_request *request, enum space space,
                               struct shadow *shadow, const struct access_footprint *footprint)
{
    struct gpu_wave *wave = request->wave;
    struct observed_access observed = {&wave->order,
                                       shadow,
                                       space == SPACE_LDS ? wave->group->quiet : NULL,
                                       space,
                                       wave->statement,
                                       wave->cycle,
                                       request->trip.form,
                                       &request->access,
                                       footprint};
    struct handover handover = detector_issue(&gpu->inquiry->detector, &observed);
    if (request->trip.form->returns)
        inquiry_note_load(gpu->inquiry, wave, space, footprint->extents[0].start);
    if (space == SPACE_GLOBAL && request->trip.form->kind != ACCESS_LOAD)
        publications_write(gpu, wave, request->trip.form,
                           footprint_is_uniform(footprint, request->access.size));
    if (handover.may_be_poll)
        polls_examine(gpu, wave, handover.value_written);
    return handover;
}

/* Returns when it is performed. Only a litmus run puts that off, to let other accesses overtake it. */
static uint64_t issue_lds(struct gpu *gpu, struct memory_request *request,
                          const struct access_footprint *footprint, struct completion *completion)
{
    struct gpu_wave *wave = request->wave;
    flat_store_reach(&wave->group->lds, footprint_end(footprint));
    const struct access *access = &request->access;
    enum access_kind kind = request->trip.form->kind;
    unsigned passes = lds_passes(gpu->machine, access, kind, footprint, request->shape);
    lds_book(gpu, wave, kind, access_first_word(access, access->part_count), passes, completion);
    if (gpu->jitter.is_wild) {
        request->spaces_left |= 1 << SPACE_LDS;
        uint64_t arrival = wave->cycle + jitter_delay(&gpu->jitter, gpu->machine->lds_load_latency);
        wave->last_lds = MAX(wave->last_lds, arrival) + 1;
        completion->lds += wave->last_lds - wave->cycle;
        return wave->last_lds;
    }
    if (request->decoded->gather && request->shape && request->shape->lanes == wave->registers.lanes)
        gather_learn(request->decoded->gather, &wave->registers, footprint, passes);
    struct handover handover = observe(gpu, request, SPACE_LDS, &wave->group->shadow, footprint);
    perform_lds(gpu, request);
    detector_perform(&handover, &wave->order, &wave->group->shadow, footprint);
    return wave->cycle;
}

/* Returns when it is performed. */
static uint64_t route_access(struct gpu *gpu, const struct memory_request *request,
                             const struct access_footprint *footprint, struct completion *completion)
{
    struct route route = hierarchy_route(&gpu->hierarchy, &request->trip, footprint);
    completion->other = MAX(completion->other, route.done);
    if (completion->traced && completion->traced->stage_count == 0)
        hierarchy_trace(&gpu->hierarchy, &request->trip, &route,
                        hierarchy_is_stale(&gpu->hierarchy, &request->trip, footprint), completion->traced);
    return route.perform;
}

static void issue_scratch(struct gpu *gpu, struct memory_request *request, struct access_footprint *footprint,
                          struct completion *completion)
{
    struct gpu_wave *wave = request->wave;
    const struct operation *operation = request->decoded->operation;
    unsigned lanes = wave->registers.lanes;
    gpu->scratch_bytes += flat_store_reach(&wave->scratch, scratch_bytes(footprint_end(footprint), lanes));
    if (gpu->scratch_bytes > MAX_SCRATCH_BYTES)
        gpu_stop_undecided(gpu, wave, "the resident waves use over %d MiB of scratch memory",
                           MAX_SCRATCH_BYTES / MIB);
    unknown_words_access(&wave->unknown_scratch, &request->access, operation->access.kind, SPACE_SCRATCH,
                         &request->loaded);
    transfer_scratch(operation, &request->access, &wave->scratch, lanes);

    /* Timed as if every lane were at the first one's address, which is how compilers mostly use it. */
    uint64_t base = SCRATCH_ADDRESS + wave->number * scratch_bytes(MAX_SCRATCH_PER_LANE, lanes);
    uint64_t start = base + scratch_offset(footprint->extents[0].start / 4 * 4, 0, lanes);
    footprint->count = 1;
    footprint->extents[0] = (struct extent){start, start + scratch_bytes(request->access.size, lanes)};
    route_access(gpu, request, footprint, completion);
}

/* Returns when it is performed. */
static uint64_t issue_global(struct gpu *gpu, struct memory_request *request,
                             const struct access_footprint *footprint, struct completion *completion)
{
    struct gpu_wave *wave = request->wave;
    if (wave->is_host) {
        perform_global(gpu, request, footprint);
        return wave->cycle;
    }
    const struct host_word *word = host_word_at(gpu->host, footprint);
    request->trip.kind = word ? word->kind : gpu->inquiry ? MEMORY_FINE : MEMORY_COHERENT;
    if (gpu->inquiry) {
        uint64_t start = footprint->extents[0].start;
        const struct region *region =
            request->trip.form->scalar ? memory_nearest(gpu->hierarchy.memory, start) : NULL;
        if (!(region_holds(region, start, 1) && region->is_constant))
            request->handover = observe(gpu, request, SPACE_GLOBAL, &gpu->inquiry->shadow, footprint);
    }
    uint64_t perform = route_access(gpu, request, footprint, completion);
    if (perform > wave->cycle)
        request->spaces_left |= 1 << SPACE_GLOBAL;
    else
        perform_global(gpu, request, footprint);
    return perform;
}

static bool reaches(struct gpu *gpu, struct memory_request *request, enum space space,
                    struct access_footprint *footprint)
{
    if (!access_lanes_in(&request->access, space))
        return false;
    request->shape = bounds_check(gpu, request->wave, &request->access, space, footprint);
    request->is_dense = request->shape && request->shape->is_dense &&
                        access_lanes_in(&request->access, space) == request->access.lanes;
    gpu->work += footprint->count * WORK_PER_EXTENT;
    return footprint->count > 0;
}

void request_access(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                    struct completion *completion)
{
    struct memory_request *request = request_new(gpu, wave, decoded);
    struct unknown address = access_describe(decoded->operation, &wave->registers, &request->access);
    uint64_t perform = wave->cycle;
    if (address.lanes) {
        gpu_stop_at_unknown(gpu, wave, "the address", address.origin);
    } else {
        struct access_footprint footprint;
        if (reaches(gpu, request, SPACE_GLOBAL, &footprint))
            perform = issue_global(gpu, request, &footprint, completion);
        if (reaches(gpu, request, SPACE_SCRATCH, &footprint))
            issue_scratch(gpu, request, &footprint, completion);
        if (reaches(gpu, request, SPACE_LDS, &footprint)) {
            uint64_t lds = issue_lds(gpu, request, &footprint, completion);
            perform = MAX(perform, lds);
        }
    }
    if (request->spaces_left) {
        put_off(gpu, request, perform);
        return;
    }
    if (!address.lanes)
        deliver(gpu, request);
    request_free(gpu, request);
}

/* It finishes after the CU's queued writes, and after the wave's own reads. */
static void issue_write_back(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                             struct completion *completion)
{
    uint64_t reads =
        MAX(counter_drained(&wave->counters[COUNTER_LOAD]), counter_drained(&wave->counters[COUNTER_DS]));
    uint64_t perform = MAX(wave->cycle, MAX(reads, gpu->hierarchy.cus[wave->cu].last_write)) + 1;
    enum scope scope = instruction_scope(decoded->operation->instruction);
    bool is_far = cache_is_maintained(CACHE_GL2, MEMORY_FINE, scope);
    completion->other = perform + (is_far ? gpu->machine->mall_latency : gpu->machine->gl2_latency);
    if (completion->traced)
        trace_operation_stage(completion->traced, TRACE_GL2, TRACE_PASS, wave->cycle);
    if (gpu->host)
        put_off(gpu, request_new(gpu, wave, decoded), perform);
}

void request_cache_control(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                           struct completion *completion)
{
    const struct opcode *opcode = decoded_opcode(decoded);
    enum scope scope = instruction_scope(decoded->operation->instruction);
    completion->other = wave->cycle + gpu->machine->invalidate_latency;
    if (wave->is_host)
        return;
    if (opcode->unit == UNIT_SMEM) {
        hierarchy_invalidate_scalar(&gpu->hierarchy, wave->cu);
        if (gpu->inquiry)
            order_invalidate_scalar(&wave->order, wave->statement);
    } else if (opcode->action != ACTION_WRITE_BACK) {
        if (gpu->host)
            host_invalidate(gpu->host, scope);
        hierarchy_invalidate(&gpu->hierarchy, wave->cu, scope);
        order_invalidate(&wave->order, scope, wave->statement);
    }
    if (opcode->action != ACTION_INVALIDATE && cache_is_maintained(CACHE_GL0, MEMORY_FINE, scope))
        issue_write_back(gpu, wave, decoded, completion);
    else if (completion->traced)
        trace_operation_stage(completion->traced, opcode->unit == UNIT_SMEM ? TRACE_SCALAR_CACHE : TRACE_GL0,
                              TRACE_PASS, wave->cycle);
}

static void perform(struct gpu *gpu, struct memory_request *request)
{
    if (request->decoded->kind == ISSUE_CACHE_CONTROL) {
        host_write_back(gpu->host, instruction_scope(request->decoded->operation->instruction));
    } else {
        if (request->spaces_left & 1 << SPACE_LDS)
            perform_lds(gpu, request);
        if (request->spaces_left & 1 << SPACE_GLOBAL) {
            /* Only the lanes matter to an ordinary load. */
            struct access_footprint footprint;
            footprint.count = 0;
            if (request->trip.form->kind != ACCESS_LOAD || request->handover.acquires || gpu->host)
                footprint_of(&footprint, &request->access, SPACE_GLOBAL);
            perform_global(gpu, request, &footprint);
        }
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

void requests_clear(struct gpu *gpu)
{
    for (uint32_t i = 0; i < gpu->events.count; i++) {
        struct memory_request *request = (struct memory_request *)gpu->events.heap[i].event;
        if (gpu->events.heap[i].event->kind == EVENT_REQUEST) {
            release_unref(request->handover.release);
            g_free(request);
        }
    }
    for (struct memory_request *spare; (spare = gpu->spare_requests); g_free(spare))
        gpu->spare_requests = spare->next_spare;
}
