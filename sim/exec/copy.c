#include "sim/exec/copy.h"

/* A cell's count has 29 bits, and its phase the rest of the word. The guide allows other widths; this is
 * LLVM's. */
enum { CELL_COUNT_BITS = 29 };

static uint32_t *lane_word(struct wave *wave, const struct operand *operand, unsigned word, unsigned lane)
{
    return &wave_vgpr(wave, operand->reg + word - REG_VGPR)[lane];
}

/* A multicast load gives each wave that asks what an ordinary one would. */
void async_copy_describe(const struct instruction *instruction, struct wave *wave, uint32_t largest_lds,
                         struct copy_batch *batch)
{
    bool is_load = instruction->opcode->action == ACTION_ASYNC_TO_LDS;
    const struct operand *lds = &instruction->operands[!is_load], *global = &instruction->operands[is_load],
                         *base = &instruction->operands[2];
    int64_t offset = instruction_modifier(instruction, MODIFIER_OFFSET, 0);
    *batch = (struct copy_batch){instruction->opcode->access.size};
    int64_t unit = instruction_has(instruction, MODIFIER_SCALE_OFFSET) ? batch->size : 1;
    uint64_t start = base->count ? wave->scalar[base->reg] | (uint64_t)wave->scalar[base->reg + 1] << 32 : 0;
    FOR_EACH_LANE(lane, wave_exec(wave)) {
        uint32_t low = *lane_word(wave, global, 0, lane);
        batch->global[lane] =
            offset + (global->count == 2 ? low | (uint64_t)*lane_word(wave, global, 1, lane) << 32
                                         : start + (int32_t)low * unit);
        batch->lds[lane] = *lane_word(wave, lds, 0, lane) + offset;
        batch->lanes |= (uint64_t)(!is_load || batch->lds[lane] < largest_lds) << lane;
    }
}

void arrival_describe(const struct instruction *instruction, struct wave *wave, struct access *access)
{
    const struct operand *address = &instruction->operands[instruction->has_result];
    *access = (struct access){1, CELL_BYTES, wave_exec(wave)};
    access->parts[0].lanes[SPACE_LDS] = access->lanes;
    FOR_EACH_LANE(lane, access->lanes) {
        access->parts[0].address[lane] =
            *lane_word(wave, address, 0, lane) + instruction_modifier(instruction, MODIFIER_OFFSET, 0);
        access->data.word[0][lane] = instruction->has_result ? *lane_word(wave, address + 1, 0, lane) : 1;
    }
}

void arrival_at(uint32_t address, struct access *access)
{
    *access = (struct access){.part_count = 1, .size = CELL_BYTES, .lanes = 1, .data.word[0][0] = 1};
    access->parts[0].lanes[SPACE_LDS] = 1;
    access->parts[0].address[0] = address;
}

uint64_t cell_counted_down(uint64_t cell, uint32_t amount)
{
    uint32_t state = (uint32_t)cell - amount;
    if (state >> CELL_COUNT_BITS != (uint32_t)cell >> CELL_COUNT_BITS)
        state = state >> CELL_COUNT_BITS << CELL_COUNT_BITS | (uint16_t)(cell >> 32);
    return cell >> 32 << 32 | state;
}

void arrival_complete(const struct instruction *instruction, struct wave *wave, unsigned lane, uint64_t cell)
{
    for (unsigned word = 0; instruction->has_result && word < 2; word++)
        *lane_word(wave, &instruction->operands[0], word, lane) = cell >> 32 * word;
}
