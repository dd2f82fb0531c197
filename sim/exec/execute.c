#include "sim/exec/decoded.h"
#include "sim/exec/lanes.h"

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

const struct operand *decoding_registers(const struct decoding *in, unsigned index, bool vector,
                                         unsigned count)
{
    if (index >= in->instruction->explicit_count)
        return NULL;
    const struct operand *operand = &in->instruction->operands[index];
    bool fits = operand->kind == OPERAND_REGISTER && register_is_vector(operand->reg) == vector;
    return fits && operand->count == count ? operand : NULL;
}

/* False if it names a register that a gfx120x wave does not have. */
static bool measure_registers(const struct instruction *instruction, unsigned *vgpr_end)
{
    for (; instruction; instruction = instruction->dual) {
        for (unsigned i = 0; i < instruction->operand_count; i++) {
            const struct operand *operand = &instruction->operands[i];
            if (operand->kind != OPERAND_REGISTER)
                continue;
            unsigned end = operand->reg + operand->count;
            if (end > (register_is_vector(operand->reg) ? REG_VGPR + MAX_VGPRS : REG_SCC + 1))
                return false;
            if (register_is_vector(operand->reg))
                *vgpr_end = MAX(*vgpr_end, end - REG_VGPR);
        }
    }
    return true;
}

static bool decode(const struct decoding *in, struct decoded *out)
{
    const struct opcode *opcode = in->instruction->opcode;
    if (control_decode(in, out) || lanes_decode(in, out))
        return true;
    if (opcode->action == ACTION_MATRIX)
        return matrix_decode(in, out);
    if (opcode->unit == UNIT_SALU || opcode->unit == UNIT_VALU)
        return alu_decode(in, out);
    return access_decode(in, out);
}

static struct step refuse(G_GNUC_UNUSED const struct decoded *decoded, G_GNUC_UNUSED struct wave *wave,
                          uint32_t statement)
{
    return (struct step){OUTCOME_UNSUPPORTED, statement};
}

const struct operation *decoder_prepare(struct decoder *decoder, const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    struct decoded blank = {.operation.instruction = instruction, .program = decoder->program};
    struct decoding in = {instruction, spelling_parse(opcode->name), decoder->wave64, &decoder->arena};
    bool possible =
        decoder->program->target->family == FAMILY_GFX120X && measure_registers(instruction, &blank.vgpr_end);

    struct decoded *decoded = arena_copy(&decoder->arena, &blank, sizeof blank);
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

/* With EXEC unknown, so is everything that a vector instruction would do. */
static struct step continue_after(const struct wave *wave, uint32_t statement)
{
    struct unknown exec = wave_unknown_range(wave, REG_EXEC, wave->lanes / 32);
    return exec.lanes ? (struct step){OUTCOME_UNKNOWN, exec.origin}
                      : (struct step){OUTCOME_NEXT, statement + 1};
}

struct step execute_unknown(const struct decoded *decoded, struct wave *wave, uint32_t statement)
{
    uint64_t lanes = wave_exec(wave);
    for (const struct instruction *half = decoded->operation.instruction; half; half = half->dual) {
        for (unsigned i = 0; i < half->operand_count; i++) {
            const struct operand *operand = &half->operands[i];
            if (operand->kind != OPERAND_REGISTER || !(operand->flags & OPERAND_WRITTEN))
                continue;
            for (unsigned j = 0; j < operand_width(operand, wave->lanes == 64); j++)
                wave_set_unknown(wave, operand->reg + j, lanes, (struct unknown){UINT64_MAX, statement});
        }
    }
    return continue_after(wave, statement);
}

struct step execute(const struct operation *operation, struct wave *wave, uint32_t statement)
{
    const struct decoded *decoded = decoded_of(operation);
    if (!decoded->compute)
        return decoded->control(decoded, wave, statement);
    if (G_UNLIKELY(decoded->vgpr_end > wave->vgpr_count))
        wave_grow(wave, decoded->vgpr_end);
    uint64_t lanes = wave_exec(wave);
    decoded->compute(decoded->plan, wave, decoded->dpp ? dpp_apply(decoded->dpp, wave, lanes) : lanes);
    return continue_after(wave, statement);
}
