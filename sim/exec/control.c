/* Branches, calls, the hardware registers, and the instructions that change no register at all. */
#include "isa/register_uses.h"
#include "isa/vgpr_banks.h"
#include "sim/exec/decoded.h"
#include "sim/exec/execute.h"
#include "sim/exec/mode.h"
#include "sim/exec/place.h"

enum { MESSAGE_GET_REALTIME = 131, TRAP_DEBUG = 3 };

/* The real-time counter runs at 100 MHz, against a shader clock that is taken as 2.5 GHz. */
enum { CYCLES_PER_REALTIME_TICK = 25 };

struct control_form {
    const char *key;
    control *control;
    uint8_t operands[2]; /* enum type */
    unsigned parameter;
};

struct control_plan {
    unsigned parameter;
    struct operand_place operands[2];
};

static struct step next(G_GNUC_UNUSED const struct decoded_operation *decoded,
                        G_GNUC_UNUSED struct wave *wave, uint32_t statement)
{
    return (struct step){OUTCOME_NEXT, statement + 1};
}

/* The parameter is the outcome. */
static struct step stop(const struct decoded_operation *decoded, G_GNUC_UNUSED struct wave *wave,
                        uint32_t statement)
{
    const struct control_plan *plan = decoded->plan;
    return (struct step){(enum outcome)plan->parameter, statement};
}

/* The parameter is the operand with which the wave goes on: there is no debugger to stop for. */
static struct step halt_unless(const struct decoded_operation *decoded, struct wave *wave, uint32_t statement)
{
    const struct control_plan *plan = decoded->plan;
    if (plan->operands[0].constant == plan->parameter)
        return next(decoded, wave, statement);
    return (struct step){OUTCOME_TRAP, statement};
}

/* Whether the statement's operands were resolved for the VGPR banks that the wave has. */
static bool banks_suit(const struct program *program, const struct wave *wave, uint32_t statement)
{
    return !((banks_in_mode(wave->mode) ^ program->banks[statement].msbs) & program->banks[statement].needed);
}

static inline struct step go_to(const struct decoded_operation *decoded, const struct wave *wave,
                                uint32_t target, uint32_t statement)
{
    if (target == NO_STATEMENT)
        return (struct step){OUTCOME_LOST, statement};
    if (decoded->program->banks && !banks_suit(decoded->program, wave, target))
        return (struct step){OUTCOME_UNSUPPORTED, statement};
    return (struct step){OUTCOME_TAKEN, target};
}

static struct step jump(const struct decoded_operation *decoded, struct wave *wave, uint32_t statement)
{
    return go_to(decoded, wave, decoded->program->statements[statement].target, statement);
}

/* The parameter is the register to test. */
static inline struct step branch(const struct decoded_operation *decoded, struct wave *wave,
                                 uint32_t statement, bool if_zero)
{
    unsigned reg = ((const struct control_plan *)decoded->plan)->parameter;
    struct unknown unknown = wave_unknown_range(wave, reg, reg == REG_SCC ? 1 : wave->lanes / 32);
    if (unknown.lanes)
        return (struct step){OUTCOME_UNKNOWN, unknown.origin};
    bool zero = !(reg == REG_SCC ? wave->scalar[reg] : wave_mask(wave, reg));
    return zero == if_zero ? jump(decoded, wave, statement) : next(decoded, wave, statement);
}

static struct step branch_if_zero(const struct decoded_operation *decoded, struct wave *wave,
                                  uint32_t statement)
{
    return branch(decoded, wave, statement, true);
}

static struct step branch_if_nonzero(const struct decoded_operation *decoded, struct wave *wave,
                                     uint32_t statement)
{
    return branch(decoded, wave, statement, false);
}

static struct step give(const struct decoded_operation *decoded, struct wave *wave, uint32_t statement,
                        uint64_t value)
{
    const struct control_plan *plan = decoded->plan;
    place_set_scalar(&plan->operands[0], wave, value);
    place_set_unknown(&plan->operands[0], wave, UINT64_MAX, (struct unknown){0}, true);
    return next(decoded, wave, statement);
}

static struct step get_pc(const struct decoded_operation *decoded, struct wave *wave, uint32_t statement)
{
    uint64_t address = decoded->program->load_address + decoded->program->statements[statement].address;
    return give(decoded, wave, statement, address + decoded->operation.instruction->size);
}

static struct step call(const struct decoded_operation *decoded, struct wave *wave, uint32_t statement)
{
    get_pc(decoded, wave, statement);
    return jump(decoded, wave, statement);
}

static struct step go_to_address(const struct decoded_operation *decoded, const struct wave *wave,
                                 uint64_t address, uint32_t statement)
{
    uint32_t target = program_statement_at(decoded->program, address);
    if (target != NO_STATEMENT && !program_address_is_sure(decoded->program, target))
        return (struct step){OUTCOME_UNSUPPORTED, statement};
    return go_to(decoded, wave, target, statement);
}

/* The parameter is the operand that holds the address. */
static struct step jump_indirect(const struct decoded_operation *decoded, struct wave *wave,
                                 uint32_t statement)
{
    const struct control_plan *plan = decoded->plan;
    const struct operand_place *address = &plan->operands[plan->parameter];
    struct unknown unknown = place_unknown(address, wave);
    if (unknown.lanes)
        return (struct step){OUTCOME_UNKNOWN, unknown.origin};
    uint64_t target = place_scalar(address, wave) - decoded->program->load_address;
    return go_to_address(decoded, wave, target, statement);
}

static struct step jump_relative(const struct decoded_operation *decoded, struct wave *wave,
                                 uint32_t statement)
{
    const struct operand_place *distance = &((const struct control_plan *)decoded->plan)->operands[0];
    struct unknown unknown = place_unknown(distance, wave);
    if (unknown.lanes)
        return (struct step){OUTCOME_UNKNOWN, unknown.origin};
    uint64_t from = decoded->program->statements[statement].address + decoded->operation.instruction->size;
    return go_to_address(decoded, wave, from + place_scalar(distance, wave), statement);
}

static struct step call_indirect(const struct decoded_operation *decoded, struct wave *wave,
                                 uint32_t statement)
{
    struct step step = jump_indirect(decoded, wave, statement);
    get_pc(decoded, wave, statement);
    return step;
}

static void set_mode_field(struct wave *wave, unsigned offset, unsigned width, uint64_t value,
                           uint32_t writable)
{
    wave->mode ^= (wave->mode ^ value << offset) & low_bits(width) << offset & writable;
}

/* The parameter is the first of the two fields that the operand sets. */
static struct step set_float_mode(const struct decoded_operation *decoded, struct wave *wave,
                                  uint32_t statement)
{
    const struct control_plan *plan = decoded->plan;
    set_mode_field(wave, plan->parameter, 4, plan->operands[0].constant, MODE_WRITABLE);
    return next(decoded, wave, statement);
}

static struct step set_banks(const struct decoded_operation *decoded, struct wave *wave, uint32_t statement)
{
    wave->mode =
        mode_with_banks(wave->mode, banks_after(decoded->operation.instruction, banks_in_mode(wave->mode)));
    bool suits = decoded->program->banks ? banks_suit(decoded->program, wave, statement + 1)
                                         : !banks_in_mode(wave->mode);
    return suits ? next(decoded, wave, statement) : (struct step){OUTCOME_UNSUPPORTED, statement};
}

/* No register but MODE affects a result, and none that can be written is read back. */
static struct step set_register(const struct decoded_operation *decoded, struct wave *wave,
                                uint32_t statement)
{
    const struct control_plan *plan = decoded->plan;
    struct hwreg_field field = hwreg_decode((int64_t)plan->operands[0].constant);
    if (field.id != HWREG_MODE)
        return next(decoded, wave, statement);
    struct unknown unknown = place_unknown(&plan->operands[1], wave);
    if (unknown.lanes)
        return (struct step){OUTCOME_UNKNOWN, unknown.origin};
    bool has_banks = decoded->program->target->family == FAMILY_GFX125X;
    set_mode_field(wave, field.offset, field.width, place_scalar(&plan->operands[1], wave),
                   has_banks ? MODE_WRITABLE_GFX1250 : MODE_WRITABLE);
    return has_banks ? set_banks(decoded, wave, statement) : next(decoded, wave, statement);
}

static struct step get_register(const struct decoded_operation *decoded, struct wave *wave,
                                uint32_t statement)
{
    const struct control_plan *plan = decoded->plan;
    struct hwreg_field field = hwreg_decode((int64_t)plan->operands[1].constant);
    uint32_t value;
    switch (field.id) {
    case HWREG_MODE:
        value = wave->mode;
        break;
    case HWREG_HW_ID1:
        value = wave->hardware_id;
        break;
    case HWREG_IB_STS2:
        if (decoded->program->target->family != FAMILY_GFX125X)
            return execute_unknown(decoded, wave, statement);
        value = wave->cluster_status;
        break;
    case HWREG_SHADER_CYCLES_LO:
        value = (uint32_t)wave->clock;
        break;
    case HWREG_SHADER_CYCLES_HI:
        value = (uint32_t)(wave->clock >> 32);
        break;
    default:
        return execute_unknown(decoded, wave, statement);
    }
    return give(decoded, wave, statement, value >> field.offset & low_bits(field.width));
}

static struct step get_cycles(const struct decoded_operation *decoded, struct wave *wave, uint32_t statement)
{
    return give(decoded, wave, statement, wave->clock);
}

static struct step ask(const struct decoded_operation *decoded, struct wave *wave, uint32_t statement)
{
    const struct control_plan *plan = decoded->plan;
    if (plan->operands[1].constant != MESSAGE_GET_REALTIME)
        return execute_unknown(decoded, wave, statement);
    return give(decoded, wave, statement, wave->clock / CYCLES_PER_REALTIME_TICK);
}

static const struct control_form control_forms[] = {
    {"s_branch", jump},
    {"s_cbranch_scc0", branch_if_zero, {0}, REG_SCC},
    {"s_cbranch_scc1", branch_if_nonzero, {0}, REG_SCC},
    {"s_cbranch_vccz", branch_if_zero, {0}, REG_VCC},
    {"s_cbranch_vccnz", branch_if_nonzero, {0}, REG_VCC},
    {"s_cbranch_execz", branch_if_zero, {0}, REG_EXEC},
    {"s_cbranch_execnz", branch_if_nonzero, {0}, REG_EXEC},
    {"s_getpc_b64", get_pc, {U64}},
    {"s_call_b64", call, {U64}},
    {"s_setpc_b64", jump_indirect, {U64}, 0},
    {"s_swappc_b64", call_indirect, {U64, U64}, 1},
    {"s_get_pc_i64", get_pc, {U64}},
    {"s_call_i64", call, {U64}},
    {"s_set_pc_i64", jump_indirect, {U64}, 0},
    {"s_swap_pc_i64", call_indirect, {U64, U64}, 1},
    {"s_add_pc_i64", jump_relative, {I64}},
    {"s_endpgm", stop, {0}, OUTCOME_END},
    {"s_endpgm_saved", stop, {0}, OUTCOME_END},
    {"s_code_end", stop, {0}, OUTCOME_LOST},
    {"s_sendmsghalt", stop, {0}, OUTCOME_TRAP},
    {"v_illegal", stop, {0}, OUTCOME_TRAP},
    {"s_trap", halt_unless, {U16}, TRAP_DEBUG},
    {"s_sethalt", halt_unless, {U16}, 0},
    {"s_setkill", halt_unless, {U16}, 0},
    {"s_round_mode", set_float_mode, {U16}, MODE_ROUND_32},
    {"s_denorm_mode", set_float_mode, {U16}, MODE_DENORM_32},
    {"s_setreg_b32", set_register, {U16, U32}},
    {"s_setreg_imm32_b32", set_register, {U16, U32}},
    {"s_getreg_b32", get_register, {U32, U16}},
    {"s_get_shader_cycles_u64", get_cycles, {U64}},
    {"s_set_vgpr_msb", set_banks},
    {"s_sendmsg_rtn_b32", ask, {U32, U16}},
    {"s_sendmsg_rtn_b64", ask, {U64, U16}},
    {"s_barrier_init", stop, {0}, OUTCOME_UNSUPPORTED},
    {"s_barrier_join", stop, {0}, OUTCOME_UNSUPPORTED},
    {"v_wmma_ld_scale_paired_b32", stop, {0}, OUTCOME_UNSUPPORTED},
    {"v_wmma_ld_scale16_paired_b64", stop, {0}, OUTCOME_UNSUPPORTED},
    {"s_wakeup_barrier", next},
    {"s_version", next},
    {"s_sleep_var", next},
    {"v_nop", next},
    {"v_pipeflush", next},
    {"ds_nop", next},
};

/* What such an instruction does, if anything, is the engine's to model. */
static bool leaves_registers_alone(const struct opcode *opcode)
{
    switch (opcode->action) {
    case ACTION_PREFETCH:
    case ACTION_INVALIDATE:
    case ACTION_WRITE_BACK:
    case ACTION_WRITE_BACK_INVALIDATE:
    case ACTION_BARRIER:
    case ACTION_BARRIER_SIGNAL:
    case ACTION_BARRIER_WAIT:
    case ACTION_SOFT_FENCE:
        return true;
    default:
        return (opcode->unit == UNIT_CONTROL && !action_transfers_control(opcode->action)) ||
               opcode->unit == UNIT_EXPORT;
    }
}

bool control_decode(const struct decoding *in, struct decoded_operation *out)
{
    /* Waits are too common to be sought among the forms. */
    if (in->opcode->action == ACTION_WAIT) {
        out->control = next;
        return true;
    }
    const struct instruction *instruction = in->instruction;
    const struct control_form *form = control_forms;
    /* A scalar instruction whose only result is dropped does not set SCC either. */
    bool is_void =
        instruction_uses(out->operation.instruction, false, OPERAND_WRITTEN, REG_TTMP, TTMP_COUNT) &&
        in->opcode->unit == UNIT_SALU && in->opcode->action == ACTION_COMPUTE &&
        !instruction_uses(instruction, false, OPERAND_WRITTEN, REG_EXEC, 1);
    while (!opcode_matches(in->opcode, form->key)) {
        if (++form == control_forms + G_N_ELEMENTS(control_forms)) {
            out->control = next;
            return is_void || leaves_registers_alone(in->opcode);
        }
    }

    struct control_plan plan = {form->parameter};
    for (unsigned i = 0; i < G_N_ELEMENTS(form->operands) && form->operands[i]; i++)
        if (i >= instruction->explicit_count ||
            !place_decode(&plan.operands[i], &instruction->operands[i], form->operands[i],
                          (struct selection){0}) ||
            plan.operands[i].kind == PLACE_VECTOR)
            return false;
    out->plan = arena_copy(in->arena, &plan, sizeof plan);
    out->control = form->control;
    return true;
}

bool operation_does_nothing(const struct operation *operation)
{
    return decoded_of(operation)->control == next && !decoded_of(operation)->compute;
}
