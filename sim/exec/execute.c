#include "sim/exec/execute.h"

#include "isa/register_uses.h"
#include "sim/exec/alu/lanes.h"
#include "sim/exec/constant.h"

void decoder_init(struct decoder *decoder, const struct program *program, bool wave64)
{
    *decoder = (struct decoder){
        .program = program,
        .wave64 = wave64,
        .by_id = g_new0(const struct operation *, program->instruction_count),
    };
}

void decoder_clear(struct decoder *decoder)
{
    g_free((void *)decoder->by_id);
    arena_clear(&decoder->arena);
    *decoder = (struct decoder){0};
}

/* False if it names a register that no wave has. */
static bool measure_registers(const struct target *target, const struct instruction *instruction,
                              unsigned *vgpr_end)
{
    FOR_EACH_USE(use, instruction, false, OPERAND_READ | OPERAND_WRITTEN) {
        unsigned end = use.first + use.count;
        if (end > (register_is_vector(use.first) ? REG_VGPR + target_vgprs(target) : REG_SCC + 1))
            return false;
        if (register_is_vector(use.first))
            *vgpr_end = MAX(*vgpr_end, end - REG_VGPR);
    }
    return true;
}

static bool decode(const struct decoding *in, struct decoded_operation *out)
{
    const struct opcode *opcode = in->opcode;
    if (opcode->action >= ACTION_LOAD && opcode->action <= ACTION_ATOMIC)
        return access_decode(in, out);
    if (control_decode(in, out) || lanes_decode(in, out) || narrowing_decode(in, out))
        return true;
    if (opcode->action == ACTION_MATRIX)
        return in->is_gfx1250 ? wide_matrix_decode(in, out) : matrix_decode(in, out);
    if (opcode->unit == UNIT_SALU || opcode->unit == UNIT_VALU)
        return alu_decode(in, out);
    return access_decode(in, out);
}

/* Only a trap handler can write a TTMP: elsewhere the result is dropped. And gfx1250's assembler makes 64-bit
 * literals of its own accord. */
static const struct instruction *as_executed(const struct instruction *instruction,
                                             const struct target *target, struct arena *arena)
{
    bool has_wide_literals = target->family == FAMILY_GFX125X;
    if (!has_wide_literals && !instruction_uses(instruction, false, OPERAND_WRITTEN, REG_TTMP, TTMP_COUNT))
        return instruction;
    struct instruction *copy = arena_copy(arena, instruction, sizeof *instruction);
    struct operand *operands =
        arena_copy(arena, instruction->operands, instruction->operand_count * sizeof *operands);
    copy->operands = operands;
    for (struct operand *operand = operands; operand < operands + copy->operand_count; operand++) {
        if ((operand->flags & OPERAND_WRITTEN) && operand->count && register_is_trap_temporary(operand->reg))
            *operand = (struct operand){.kind = OPERAND_NULL, .flags = operand->flags};
        if (has_wide_literals && constant_is_encoded_whole(copy, operand))
            operand->flags |= OPERAND_LITERAL64;
    }
    return copy;
}

static struct step refuse(G_GNUC_UNUSED const struct decoded_operation *decoded,
                          G_GNUC_UNUSED struct wave *wave, uint32_t statement)
{
    return (struct step){OUTCOME_UNSUPPORTED, statement};
}

const struct operation *decoder_prepare(struct decoder *decoder, const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    struct decoded_operation blank = {.operation.instruction = instruction, .program = decoder->program};
    const struct target *target = decoder->program->target;
    struct decoding in = {as_executed(instruction, target, &decoder->arena), opcode, decoder->wave64,
                          target->family == FAMILY_GFX125X, &decoder->arena};
    bool possible = target_is_gfx12(target) && measure_registers(target, instruction, &blank.vgpr_end);

    struct decoded_operation *decoded = arena_copy(&decoder->arena, &blank, sizeof blank);
    if (possible && decode(&in, decoded)) {
        decoded->operation.understood = true;
    } else {
        *decoded = blank;
        decoded->control = possible && !action_transfers_control(opcode->action) ? execute_unknown : refuse;
        decoded->operation.clobbers_memory =
            opcode->action == ACTION_STORE || opcode->action == ACTION_ATOMIC;
    }
    return decoder->by_id[instruction->id] = &decoded->operation;
}

G_GNUC_NO_INLINE static struct step compute_with_care(const struct decoded_operation *decoded,
                                                      struct wave *wave, uint32_t statement)
{
    wave_grow(wave, decoded->vgpr_end);
    uint64_t lanes = wave_exec(wave);
    decoded->compute(decoded->plan, wave, decoded->dpp ? dpp_apply(decoded->dpp, wave, lanes) : lanes);
    return step_after(wave, statement);
}

struct step execute(const struct operation *operation, struct wave *wave, uint32_t statement)
{
    const struct decoded_operation *decoded = decoded_of(operation);
    if (!decoded->compute)
        return decoded->control(decoded, wave, statement);
    if (G_UNLIKELY(decoded->dpp || wave->unknown || decoded->vgpr_end > wave->vgpr_count))
        return compute_with_care(decoded, wave, statement);
    decoded->compute(decoded->plan, wave, wave_exec(wave));
    return (struct step){OUTCOME_NEXT, statement + 1};
}

struct lane_work operation_lane_work(const struct operation *operation)
{
    const struct decoded_operation *decoded = decoded_of(operation);
    return (struct lane_work){decoded->dpp ? NULL : decoded->compute, decoded->plan};
}

unsigned operation_vgpr_end(const struct operation *operation)
{
    return decoded_of(operation)->vgpr_end;
}
