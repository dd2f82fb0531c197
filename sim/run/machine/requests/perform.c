/* Moves the data of requests, at once or when their time has come. */
#include "sim/run/machine/requests/steps.h"
#include "sim/run/memory/gather.h"
#include "sim/run/memory/transfer.h"

void part_perform_lds(struct gpu *gpu, struct memory_request *request, struct request_part *part)
{
    struct workgroup *group = request->wave->group;
    const struct operation *operation = request->operation;
    unknown_words_access(&group->unknown_lds, request->access, operation->access.kind, SPACE_LDS,
                         &request->loaded);
    part_note_performed(gpu, part, transfer_lds(operation, request->access, &group->lds, part->is_dense));
}

void part_perform_global(struct gpu *gpu, struct memory_request *request, struct request_part *part)
{
    const struct operation *operation = request->operation;
    const struct access_form *form = &operation->access;

    struct memory *memory = gpu->hierarchy.memory;
    unknown_words_access(&memory->unknown, request->access, form->kind, SPACE_GLOBAL, &request->loaded);
    if (memory->clobbered_by != NO_STATEMENT && !form->scalar)
        request->loaded = (struct unknown){request->access->lanes, memory->clobbered_by};

    bool is_host = request->wave->is_host;
    struct host_word *word = host_word_at(gpu->host, &part->footprint);
    if (word)
        host_before_access(gpu->host, word, is_host ? NULL : form);
    bool changed = false;
    if (form->kind == ACCESS_LOAD && part->event.pattern)
        transfer_pattern(part->event.pattern, part->event.base, word_rows_of(&request->access->data),
                         &gpu->hierarchy, data_trip(gpu, request));
    else
        changed = transfer_global(operation, request->access, &gpu->hierarchy, data_trip(gpu, request),
                                  part->is_dense);
    if (form->kind != ACCESS_LOAD && !is_host)
        hierarchy_wrote(&gpu->hierarchy, request->wave->cu, &part->footprint);
    if (word)
        host_after_access(gpu->host, word, is_host ? NULL : form);
    part_note_performed(gpu, part, changed);
}

void request_deliver(struct gpu *gpu, struct memory_request *request)
{
    const struct operation *operation = request->operation;
    if (!operation->access.returns)
        return;
    request->access->data.unknown = request->loaded;
    if (!access_complete(operation, &request->wave->registers, request->access->lanes,
                         &request->access->data))
        gpu_fault(gpu, request->wave,
                  (struct wave_fault){FAULT_UNKNOWN_VALUE, "EXEC", request->loaded.origin});
}

void part_perform_pattern(struct gpu *gpu, struct memory_request *request, struct request_part *part)
{
    struct wave *registers = &request->wave->registers;
    if (G_UNLIKELY(!memory_is_all_known(gpu->hierarchy.memory))) {
        part->event.access = request_add_access(gpu, request);
        part->is_dense = false;
        lane_pattern_load(part->event.pattern, part->event.base, SPACE_GLOBAL, request->access);
        part_perform_global(gpu, request, part);
        request_deliver(gpu, request);
        return;
    }
    const struct gather *gather = request->decoded->gather;
    bool is_whole = gather && part->event.size % 4 == 0 && !registers->unknown &&
                    gather->load.result + gather->load.word_count <= REG_VGPR + registers->vgpr_count;
    struct access_data data;
    data.unknown = (struct unknown){0};
    struct word_rows rows =
        is_whole ? (struct word_rows){wave_register(registers, gather->load.result), registers->lanes}
                 : word_rows_of(&data);
    transfer_pattern(part->event.pattern, part->event.base, rows, &gpu->hierarchy, data_trip(gpu, request));
    part->event.first_word = rows.first[0];
    NOTIFY(gpu, access_performed, &part->event);
    if (!is_whole)
        access_complete(request->operation, registers, wave_all_lanes(registers), &data);
}

static void note_soon_used(const struct gpu *gpu, struct memory_request *request)
{
    const struct gather *gather = request->decoded->gather;
    const void **used = request->soon_used;
    used[0] = request->spaces_left & 1 << SPACE_GLOBAL && request->pattern
                  ? memory_if_at_hand(gpu->hierarchy.memory, request->base)
                  : NULL;
    used[1] = request->access ? (const void *)&request->access->data
              : gather        ? wave_register(&request->wave->registers, gather->load.result)
                              : NULL;
    used[2] = request->access ? request->wave->busiest_note : NULL;
}

void request_put_off(struct gpu *gpu, struct memory_request *request, uint64_t cycle)
{
    request->wave->requests++;
    request_queue_add(&gpu->request_queues[request->trip.cu], request);
    note_soon_used(gpu, request);
    event_queue_push(&gpu->events, cycle, &request->event);
}

static void perform_later(struct gpu *gpu, struct memory_request *request, enum space space)
{
    struct request_part part;
    const struct lane_pattern *pattern = space == SPACE_GLOBAL ? request->pattern : NULL;
    part.is_dense = space == SPACE_GLOBAL && request->is_dense;
    if (pattern)
        lane_pattern_footprint(pattern, request->base, &part.footprint);
    else
        footprint_of(&part.footprint, request->access, space);
    part_describe(&part, request, space, pattern, pattern ? request->base : 0);
    (!request->access     ? part_perform_pattern
     : space == SPACE_LDS ? part_perform_lds
                          : part_perform_global)(gpu, request, &part);
}

static void perform(struct gpu *gpu, struct memory_request *request)
{
    if (request->decoded->kind == ISSUE_CACHE_CONTROL) {
        host_write_back(gpu->host, request->decoded->caches.scope);
    } else if (!request->access) {
        perform_later(gpu, request, SPACE_GLOBAL);
    } else {
        if (request->spaces_left & 1 << SPACE_LDS)
            perform_later(gpu, request, SPACE_LDS);
        if (request->spaces_left & 1 << SPACE_GLOBAL)
            perform_later(gpu, request, SPACE_GLOBAL);
        request_deliver(gpu, request);
    }
    request_queue_remove(&gpu->request_queues[request->trip.cu], request);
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
    const struct request_queue *queue = &gpu->request_queues[wave->cu];
    while (wave->requests > 0)
        perform(gpu, *request_queue_at(queue, queue->first));
}
