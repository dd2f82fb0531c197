#include "sim/run/machine/copies.h"

#include "sim/exec/tensor.h"
#include "sim/run/machine/requests.h"

enum { WIDEST_PIECE = 16 };
/* A cell's count has 29 bits, and its phase the rest of the word. The guide allows other widths; this is
 * LLVM's. */
enum { CELL_COUNT_BITS = 29, CELL_BYTES = 8 };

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

static uint32_t lane_word(struct wave *wave, const struct operand *operand, unsigned word, unsigned lane)
{
    return wave_vgpr(wave, operand->reg + word - REG_VGPR)[lane];
}

/* A multicast load gives each wave that asks what an ordinary one would. Compilers turn a lane off by giving
 * it an address far beyond LDS. */
static void copy_by_lanes(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                          struct completion *completion)
{
    const struct instruction *instruction = decoded->operation->instruction;
    struct wave *registers = &wave->registers;
    bool is_load = instruction->opcode->action == ACTION_ASYNC_TO_LDS;
    const struct operand *lds = &instruction->operands[!is_load], *global = &instruction->operands[is_load],
                         *base = &instruction->operands[2];
    int64_t offset = instruction_modifier(instruction, MODIFIER_OFFSET, 0);
    struct copy_batch batch = {instruction->opcode->access.size};
    int64_t unit = instruction_has(instruction, MODIFIER_SCALE_OFFSET) ? batch.size : 1;
    uint64_t start =
        base->count ? registers->scalar[base->reg] | (uint64_t)registers->scalar[base->reg + 1] << 32 : 0;
    FOR_EACH_LANE(lane, wave_exec(registers)) {
        uint32_t low = lane_word(registers, global, 0, lane);
        batch.global[lane] =
            offset + (global->count == 2 ? low | (uint64_t)lane_word(registers, global, 1, lane) << 32
                                         : start + (int32_t)low * unit);
        batch.lds[lane] = lane_word(registers, lds, 0, lane) + offset;
        batch.lanes |= (uint64_t)(!is_load || batch.lds[lane] < MAX_WORKGROUP_LDS_OF_ANY) << lane;
    }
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

/* Returns what the cell held (CDNA5 ISA guide, section 11.2.2). */
static uint64_t count_down(struct flat_store *lds, uint32_t address, uint32_t amount)
{
    uint64_t old;
    memcpy(&old, lds->bytes + address, sizeof old);
    uint32_t state = (uint32_t)old - amount;
    if (state >> CELL_COUNT_BITS != (uint32_t)old >> CELL_COUNT_BITS)
        state = state >> CELL_COUNT_BITS << CELL_COUNT_BITS | (uint16_t)(old >> 32);
    memcpy(lds->bytes + address, &state, sizeof state);
    return old;
}

/* Each of the access's lanes counts its cell down by its first word of data, and gets what the cell held. */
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
        uint64_t old =
            count_down(&wave->group->lds, access->parts[0].address[lane], access->data.word[0][lane]);
        for (unsigned word = 0; instruction->has_result && word < 2; word++)
            wave_vgpr(&wave->registers, instruction->operands[0].reg + word - REG_VGPR)[lane] =
                old >> 32 * word;
    }
    gpu->changes++;
    NOTIFY(gpu, access_performed, &event);
}

static void arrive_by_lanes(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                            struct completion *completion)
{
    const struct instruction *instruction = decoded->operation->instruction;
    const struct operand *address = &instruction->operands[instruction->has_result];
    struct access access = {1, CELL_BYTES, wave_exec(&wave->registers)};
    access.parts[0].lanes[SPACE_LDS] = access.lanes;
    FOR_EACH_LANE(lane, access.lanes) {
        access.parts[0].address[lane] = lane_word(&wave->registers, address, 0, lane) +
                                        instruction_modifier(instruction, MODIFIER_OFFSET, 0);
        access.data.word[0][lane] =
            instruction->has_result ? lane_word(&wave->registers, address + 1, 0, lane) : 1;
    }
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
        struct access access = {.part_count = 1, .size = CELL_BYTES, .lanes = 1, .data.word[0][0] = 1};
        access.parts[0].lanes[SPACE_LDS] = 1;
        access.parts[0].address[0] = copy.barrier;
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
