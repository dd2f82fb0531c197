#include "sim/run/machine/requests/copies.h"

#include "sim/exec/tensor.h"
#include "sim/run/machine/requests/requests.h"

enum { WIDEST_PIECE = 16 };

/* False, with the machine stopped, if any of the operand is not known. */
static bool is_known(struct gpu *gpu, struct gpu_wave *wave, const struct operand *operand)
{
    struct unknown unknown = unknown_within(
        wave_unknown_range(&wave->registers, operand->reg, operand->count), wave_exec(&wave->registers));
    if (unknown.lanes)
        gpu_fault(gpu, wave, (struct wave_fault){FAULT_UNKNOWN_VALUE, "the address", unknown.origin});
    return !unknown.lanes;
}

static bool are_all_known(struct gpu *gpu, struct gpu_wave *wave, const struct instruction *instruction)
{
    for (unsigned i = 0; i < instruction->explicit_count; i++)
        if (!is_known(gpu, wave, &instruction->operands[i]))
            return false;
    return true;
}

static void copy_by_lanes(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                          struct completion *completion)
{
    struct copy_batch batch;
    async_copy_describe(decoded->operation->instruction, &wave->registers, MAX_WORKGROUP_LDS_OF_ANY, &batch);
    request_copy(gpu, wave, decoded, &batch, completion);
}

static void copy_runs(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                      const GArray *runs, struct completion *completion)
{
    const struct copy_run *first = (const struct copy_run *)runs->data, *end = first + runs->len;
    unsigned sizes = WIDEST_PIECE, lane = 0;
    for (const struct copy_run *run = first; run < end; run++)
        sizes |= run->size;
    struct copy_batch batch = {sizes & -sizes};
    for (const struct copy_run *run = first; run < end; run++)
        for (uint32_t done = 0; done < run->size; done += batch.size) {
            batch.global[lane] = run->global + done;
            batch.lds[lane] = MIN((uint64_t)run->lds + done, UINT32_MAX);
            batch.lanes |= UINT64_C(1) << lane;
            batch.zeros |= (uint64_t)run->is_outside << lane;
            if (++lane < MAX_LANES)
                continue;
            request_copy(gpu, wave, decoded, &batch, completion);
            batch.lanes = batch.zeros = lane = 0;
        }
    request_copy(gpu, wave, decoded, &batch, completion);
}

static void arrive(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                   struct access *access)
{
    const struct instruction *instruction = decoded->operation->instruction;
    struct access_footprint footprint;
    footprint_of(&footprint, access, SPACE_LDS);
    if (footprint.count == 0)
        return;
    if (!gpu_holds(gpu, SPACE_LDS, &footprint)) {
        gpu_fault(gpu, wave,
                  (struct wave_fault){FAULT_OUT_OF_BOUNDS, .space = SPACE_LDS, .size = CELL_BYTES,
                                      .address = footprint_end(&footprint) - CELL_BYTES});
        return;
    }
    flat_store_reach(&wave->group->lds, footprint_end(&footprint));
    struct operation operation = {instruction, .access = {ACCESS_ATOMIC, .returns = instruction->has_result}};
    struct access_event event = {wave,       wave->statement, wave->tick, &operation,      SPACE_LDS,
                                 CELL_BYTES, &footprint,      access,     .is_copy = true, .changed = true};
    gpu_announce_access(gpu, &event);
    FOR_EACH_LANE(lane, access->lanes) {
        uint8_t *cell = wave->group->lds.bytes + access->parts[0].address[lane];
        uint64_t old;
        memcpy(&old, cell, sizeof old);
        memcpy(cell, &(uint64_t){cell_counted_down(old, access->data.word[0][lane])}, sizeof old);
        arrival_complete(instruction, &wave->registers, lane, old);
    }
    gpu->changes++;
    NOTIFY(gpu, access_performed, &event);
}

static void arrive_by_lanes(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                            struct completion *completion)
{
    struct access access;
    arrival_describe(decoded->operation->instruction, &wave->registers, &access);
    completion->lds = completion->other = wave->cycle + gpu->machine->lds_load_latency;
    arrive(gpu, wave, decoded, &access);
}

static void copy_tensor(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                        struct completion *completion)
{
    uint32_t groups[TENSOR_GROUPS][TENSOR_GROUP_WORDS];
    struct unknown unknown =
        tensor_descriptor_read(decoded->operation->instruction, &wave->registers, groups);
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(struct copy_run));
    struct tensor_copy copy = {runs};
    if (unknown.lanes) {
        gpu_fault(gpu, wave, (struct wave_fault){FAULT_UNKNOWN_VALUE, "the descriptor", unknown.origin});
        return;
    }
    if (!tensor_describe(groups, decoded_opcode(decoded)->action == ACTION_ASYNC_TO_LDS,
                         MAX_WORKGROUP_LDS_OF_ANY, &copy)) {
        gpu_fault(gpu, wave, (struct wave_fault){FAULT_UNSUPPORTED});
        return;
    }
    copy_runs(gpu, wave, decoded, runs, completion);
    if (copy.arrives) {
        struct access access;
        arrival_at(copy.barrier, &access);
        arrive(gpu, wave, decoded, &access);
    }
}

void copy_issue(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                struct completion *completion)
{
    const struct opcode *opcode = decoded_opcode(decoded);
    if (opcode->unit == UNIT_TENSOR)
        copy_tensor(gpu, wave, decoded, completion);
    else if (are_all_known(gpu, wave, decoded->operation->instruction))
        (opcode->unit == UNIT_DS ? arrive_by_lanes : copy_by_lanes)(gpu, wave, decoded, completion);
    completion->other = MAX(completion->other, completion->lds);
}
