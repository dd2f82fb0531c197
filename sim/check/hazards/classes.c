#include "sim/check/hazards/classes.h"

#include "sim/effects.h"

enum { MODE_VSKIP = 28, SCRATCH_ALIAS = 102, NARROW_STORE = 2, LONG_ADDRESS_LIST = 6, ENOUGH_ALONE = 127 };

static bool is_wide_float(enum type type)
{
    return type == F32 || type == F64;
}

static enum instruction_class valu_class(const struct target *target, const struct opcode *opcode)
{
    switch (opcode->stem) {
    case STEM_ACCVGPR_READ:
        return CLASS_ACC_READ;
    case STEM_ACCVGPR_WRITE:
        return CLASS_ACC_WRITE;
    case STEM_MFMA:
    case STEM_SMFMAC:
        if (opcode->type == F64)
            return CLASS_DGEMM;
        return opcode->source_type == F32 && (target->features & TARGET_GFX942) ? CLASS_SGEMM : CLASS_XDL;
    case STEM_WMMA:
        return is_wide_float(opcode->source_type) ? CLASS_WIDE_WMMA : CLASS_WMMA;
    case STEM_SWMMAC:
        return CLASS_SWMMAC;
    default:
        return opcode->action == ACTION_TRANSCENDENTAL ? CLASS_TRANSCENDENTAL
               : opcode->action == ACTION_DOT          ? CLASS_DOT
                                                       : CLASS_ORDINARY;
    }
}

static bool has_shifted_result(const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    unsigned selects = instruction_modifier(instruction, MODIFIER_OP_SEL, 0);
    bool converts =
        opcode->stem == STEM_CVT_PK || opcode->stem == STEM_CVT_SR || opcode->stem == STEM_CVT_SCALE;
    if (instruction_modifier(instruction, MODIFIER_DST_SEL, SELECT_DWORD) != SELECT_DWORD)
        return true;
    /* With stochastic rounding to fp4, which takes a pair, a seed and a scale, even the low byte is late. */
    if (converts && opcode->type == FP4 && instruction->explicit_count == 4 &&
        (opcode->source_type != F32 || instruction->operands[1].count == 2))
        return true;
    /* The bit after those of the sources is the result's, and a byte takes bits 2 and 3. */
    return (selects >> (instruction->explicit_count - 1)) ||
           (converts && type_bits(opcode->type) <= 8 && selects >> 2);
}

/* The amount of a 64-bit shift on gfx90a, and on gfx125x the second half of a pair whose first has 64 bits.
 */
static bool reads_on(const struct target *target, const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    bool shifts =
        opcode->stem == STEM_LSHLREV || opcode->stem == STEM_LSHRREV || opcode->stem == STEM_ASHRREV;
    bool is_gfx90a = (target->features & (TARGET_GFX90A | TARGET_GFX942)) == TARGET_GFX90A;
    return type_bits(opcode->type) == 64 && (instruction->dual || (shifts && is_gfx90a));
}

static uint64_t valu_classes(const struct target *target, const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    uint64_t classes = UINT64_C(1) << valu_class(target, opcode);
    if (instruction_dpp_pattern(instruction))
        classes |= CLASS(DPP);
    if (instruction->has_result && opcode->action != ACTION_MATRIX && has_shifted_result(instruction))
        classes |= CLASS(SHIFTED_RESULT);
    if (opcode->stem == STEM_MIX_HI && (instruction_modifier(instruction, MODIFIER_OP_SEL_HI, 0) & 1))
        classes |= CLASS(MIXES_TO_HIGH_HALF);
    if (opcode->stem == STEM_MFMA || opcode->stem == STEM_SMFMAC ||
        ((opcode->traits & OPCODE_PACKED) && opcode->type == F32))
        classes |= CLASS(WAITS_FOR_MFMA);
    if (reads_on(target, instruction))
        classes |= CLASS(READS_ON);
    if ((opcode->stem == STEM_FMA || opcode->stem == STEM_FMAC) && opcode->type == F64)
        classes |= CLASS(FMA_F64);
    for (unsigned i = 0; i < instruction->explicit_count; i++)
        if (instruction->operands[i].kind == OPERAND_SOURCE &&
            instruction->operands[i].integer == SOURCE_LDS_DIRECT)
            classes |= CLASS(READS_M0_EARLY);
    return classes | (opcode->traits & OPCODE_INTERPOLATES ? CLASS(READS_M0_EARLY) : 0);
}

/* No address is wider than two registers, except an image's. */
static bool is_wide_store_data(const struct instruction *instruction, const struct operand *operand)
{
    const struct opcode *opcode = instruction->opcode;
    return unit_is_vmem(opcode->unit) && opcode->unit != UNIT_IMAGE &&
           (opcode->action == ACTION_STORE || opcode->action == ACTION_ATOMIC) &&
           (operand->flags & OPERAND_READ) && register_is_vector(operand->reg) &&
           operand->count > NARROW_STORE;
}

static bool overwrites_own_address(const struct instruction *instruction)
{
    const struct operand *result = &instruction->operands[0];
    FOR_EACH_USE(use, instruction, true, OPERAND_READ)
        if (use.operand != result && use.first < result->reg + result->count &&
            result->reg < use.first + use.count)
            return true;
    return false;
}

static uint64_t vmem_classes(const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    uint64_t classes = CLASS(VMEM);
    bool is_buffer = opcode->unit == UNIT_BUFFER;
    unsigned addresses = 1;
    for (unsigned i = 0; i < instruction->explicit_count; i++) {
        addresses += (instruction->operands[i].flags & OPERAND_LISTED) != 0;
        if (is_wide_store_data(instruction, &instruction->operands[i]))
            classes |= is_buffer && instruction->operands[instruction->explicit_count - 1].count
                           ? CLASS(WIDE_STORE_SOFFSET)
                           : CLASS(WIDE_STORE);
    }
    if (addresses >= LONG_ADDRESS_LIST)
        classes |= CLASS(LONG_IMAGE);
    if (is_buffer && (instruction_modifier(instruction, MODIFIER_OFFSET, 0) & 6))
        classes |= CLASS(UNALIGNED_BUFFER);
    if (opcode->action == ACTION_ATOMIC && type_is_float(opcode->type))
        classes |= CLASS(FLOAT_ATOMIC);
    if ((opcode->action == ACTION_COPY_TO_LDS || instruction_has(instruction, MODIFIER_LDS)) &&
        (opcode->unit != UNIT_BUFFER || opcode->action == ACTION_STORE))
        classes |= CLASS(COPY_TO_LDS);
    if (instruction->has_result)
        classes |= CLASS(VMEM_LOAD) | (overwrites_own_address(instruction) ? CLASS(VMEM_OVER_ADDRESS) : 0);
    return classes;
}

/* A compiler writes the whole of MODE back as it found it, so only a write that shows its purpose counts. */
static bool sets_vskip(const struct instruction *instruction)
{
    struct hwreg_field field = hwreg_decode(instruction->operands[0].integer);
    const struct operand *value = &instruction->operands[1];
    if (field.id != HWREG_MODE || MODE_VSKIP - field.offset >= field.width)
        return false;
    return field.width == 1 ||
           (value->kind == OPERAND_INTEGER && (value->integer >> (MODE_VSKIP - field.offset) & 1));
}

static uint64_t classes_by_stem(const struct target *target, const struct instruction *instruction)
{
    switch (instruction->opcode->stem) {
    case STEM_READLANE:
    case STEM_READFIRSTLANE:
        return CLASS(READLANE);
    case STEM_WRITELANE:
        return CLASS(WRITELANE);
    case STEM_PERMLANE:
    case STEM_PERMLANE_SWAP:
        return CLASS(PERMLANE);
    case STEM_CNDMASK:
        return CLASS(CNDMASK);
    case STEM_DIV_FMAS:
        return CLASS(DIV_FMAS);
    case STEM_MOVRELS:
    case STEM_MOVRELD:
        return instruction->opcode->unit == UNIT_SALU ? CLASS(READS_M0_EARLY) : 0;
    case STEM_SENDMSG:
        return CLASS(READS_M0_EARLY) | (deallocates_vgprs(target, instruction) ? CLASS(DEALLOC) : 0);
    case STEM_TTRACEDATA:
    case STEM_GWS:
        return CLASS(READS_M0_EARLY);
    case STEM_SETREG:
        return CLASS(SETREG) | (sets_vskip(instruction) ? CLASS(SETS_VSKIP) : 0);
    case STEM_GETREG:
        return CLASS(GETREG);
    case STEM_SETPRIO:
    case STEM_SETHALT:
    case STEM_SETVSKIP:
        return CLASS(SETS_STATE);
    case STEM_RFE:
        return CLASS(RFE);
    case STEM_DENORM_MODE:
        return CLASS(DENORM_MODE);
    default:
        return instruction->opcode->action == ACTION_SET_VGPR_MSB ? CLASS(SET_VGPR_MSB) : 0;
    }
}

static uint64_t classes_by_unit(const struct target *target, const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    switch (opcode->unit) {
    case UNIT_VALU:
        return valu_classes(target, instruction);
    case UNIT_SALU:
        return CLASS(SALU);
    case UNIT_SMEM:
        if (!instruction->has_result)
            return CLASS(SMEM);
        return CLASS(SMEM) | CLASS(SMEM_LOAD) |
               (overwrites_own_address(instruction) ? CLASS(SMEM_OVER_ADDRESS) : 0);
    case UNIT_DS:
        return CLASS(DS) | ((opcode->traits & OPCODE_ADDS_LANE) || instruction_has(instruction, MODIFIER_GDS)
                                ? CLASS(READS_M0_EARLY)
                                : 0);
    case UNIT_EXPORT:
        return CLASS(EXPORT);
    default:
        return unit_is_vmem(opcode->unit) ? vmem_classes(instruction) : 0;
    }
}

uint64_t classes_of(const struct target *target, const struct instruction *instruction)
{
    return classes_by_unit(target, instruction) | classes_by_stem(target, instruction);
}

const struct operand *lane_mask_of(const struct instruction *instruction)
{
    enum stem stem = instruction->opcode->stem;
    if (instruction->opcode->unit != UNIT_VALU || (stem != STEM_CNDMASK && stem != STEM_ADD_CARRY &&
                                                   stem != STEM_SUB_BORROW && stem != STEM_SUBREV_BORROW))
        return NULL;
    return &instruction->operands[instruction->explicit_count - 1];
}

static uint32_t scalar_result_parts(scalar_set written)
{
    return (written ? PART(SCALAR_RESULT) : 0) |
           (written & scalars_from(REG_EXEC, 2) ? PART(EXEC_RESULT) : 0) |
           (written & scalars_from(REG_M0, 1) ? PART(M0_RESULT) : 0) |
           (written & scalars_from(SCRATCH_ALIAS, 2) ? PART(SCRATCH_ALIAS) : 0);
}

static uint32_t result_parts(const struct operand_use *use)
{
    if (use->first >= REG_FLAT_SCRATCH)
        return register_is_vector(use->first) ? PART(VECTOR_RESULT) : PART(SCALAR_RESULT);
    return scalar_result_parts(scalars_from(use->first, use->count));
}

static uint32_t vector_source_parts(const struct operand_use *use)
{
    const struct opcode *opcode = use->half->opcode;
    size_t index = use->operand - use->half->operands;
    uint32_t parts =
        PART(VECTOR_SOURCE) | (is_wide_store_data(use->half, use->operand) ? PART(STORE_DATA) : 0);
    /* It comes after the one or two results. */
    if (index == 1U + (use->half->explicit_count > 2 && (use->half->operands[1].flags & OPERAND_WRITTEN)))
        parts |= PART(FIRST_SOURCE);
    if (opcode->action != ACTION_MATRIX && opcode->action != ACTION_DOT)
        return parts;
    bool adds_in_place =
        opcode->stem == STEM_SMFMAC || opcode->stem == STEM_SWMMAC || opcode->stem == STEM_DOT_ACCUMULATE;
    if (index == (adds_in_place ? 0 : 3))
        return parts | PART(ACCUMULATOR);
    /* A WMMA reads its scales as it issues, and an MFMA along with its factors. */
    return parts | (index > 0 && (index <= 3 || opcode->stem == STEM_MFMA) ? PART(FACTOR) : 0);
}

static uint32_t scalar_source_parts(const struct operand_use *use)
{
    const struct instruction *instruction = use->half;
    enum stem stem = instruction->opcode->stem;
    if (use->operand->flags & OPERAND_HIDDEN)
        return use->first == REG_EXEC ? 0
                                      : PART(SCALAR_SOURCE) | (use->first == REG_VCC ? PART(LANE_MASK) : 0);
    if (use->operand == lane_mask_of(instruction))
        return PART(SCALAR_SOURCE) | PART(LANE_MASK);
    bool selects_lane =
        (stem == STEM_READLANE || stem == STEM_WRITELANE) && use->operand == &instruction->operands[2];
    return PART(SCALAR_SOURCE) | (selects_lane ? PART(LANE_SELECT) : PART(CONSTANT));
}

static struct operand_role role_of_use(const struct operand_use *use)
{
    struct operand_role role = {use->operand, use->half, {2 * use->first, 2 * (use->first + use->count)}};
    role.range.first += operand_halves(use->operand) == HALF_HIGH;
    role.range.end -= operand_halves(use->operand) == HALF_LOW;
    if (use->first == REG_SCC)
        return role;
    if (use->operand->flags & OPERAND_WRITTEN)
        role.parts |= result_parts(use);
    if (use->operand->flags & OPERAND_READ)
        role.parts |= register_is_vector(use->first) ? vector_source_parts(use) : scalar_source_parts(use);
    return role;
}

static struct operand_role implied_role(unsigned first, unsigned count, uint32_t parts)
{
    return (struct operand_role){.range = {2 * first, 2 * (first + count)}, .parts = parts};
}

static struct operand_role role_of_special(const struct operand *operand)
{
    switch (operand->kind == OPERAND_SOURCE ? operand->integer : SOURCE_OTHER) {
    case SOURCE_VCCZ:
        return implied_role(REG_VCC, 2, PART(ZERO_FLAG));
    case SOURCE_EXECZ:
        return implied_role(REG_EXEC, 2, PART(ZERO_FLAG));
    case SOURCE_SCRATCH_BASE_LO:
        return implied_role(SCRATCH_ALIAS, 1, PART(SCRATCH_BASE));
    case SOURCE_SCRATCH_BASE_HI:
        return implied_role(SCRATCH_ALIAS + 1, 1, PART(SCRATCH_BASE));
    default:
        return (struct operand_role){0};
    }
}

static struct operand_role role_of_hardware_register(const struct instruction *instruction)
{
    enum stem stem = instruction->opcode->stem;
    unsigned id = 0, count = 1;
    if (stem == STEM_SETREG || stem == STEM_GETREG)
        id = hwreg_decode(instruction->operands[stem == STEM_GETREG].integer).id;
    else if (stem == STEM_SETVSKIP || instruction->opcode->action == ACTION_SET_VGPR_MSB)
        id = HWREG_MODE;
    else if (stem == STEM_RFE)
        id = HWREG_TRAPSTS;
    else if (stem == STEM_SETPRIO)
        id = HWREG_STATE_PRIV;
    else if (stem == STEM_SETHALT)
        id = HWREG_STATUS, count = HWREG_STATE_PRIV - HWREG_STATUS + 1;
    return implied_role(REG_COUNT + id, count, id ? PART(HARDWARE_REGISTER) : 0);
}

unsigned roles_of(const struct instruction *instruction, struct operand_role roles[MAX_OPERAND_ROLES])
{
    unsigned count = 0;
    roles[count++] = (struct operand_role){.range = {0, UINT16_MAX}, .parts = PART(ITSELF)};
    roles[count] = role_of_hardware_register(instruction);
    unsigned base_half = roles[count].range.first / 2 - REG_COUNT - HWREG_SCRATCH_BASE_LO;
    count += roles[count].parts != 0;
    if (instruction->opcode->stem == STEM_GETREG && base_half < 2)
        roles[count++] = implied_role(SCRATCH_ALIAS + base_half, 1, PART(SCRATCH_BASE));
    for (const struct instruction *half = instruction; half; half = half->dual)
        for (unsigned i = 0; i < half->explicit_count; i++) {
            roles[count] = role_of_special(&half->operands[i]);
            count += roles[count].parts != 0;
        }
    FOR_EACH_USE(use, instruction, true, OPERAND_READ | OPERAND_WRITTEN) {
        g_assert(count < MAX_OPERAND_ROLES);
        roles[count] = role_of_use(&use);
        count += roles[count].parts != 0;
    }
    return count;
}

uint32_t possible_parts(scalar_set written)
{
    return ~scalar_result_parts(~(scalar_set)0) | scalar_result_parts(written);
}

slot_counts slots_filled_by(const struct target *target, const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    slot_counts slots = {0};
    if (opcode->unit == UNIT_NONE)
        return slots;
    bool is_valu = opcode->unit == UNIT_VALU, is_nop = opcode->stem == STEM_NOP;
    slots[SLOT_ANY] = is_nop && opcode->unit == UNIT_CONTROL
                          ? (instruction->operands[0].integer & (LONGEST_NOP - 1)) + 1
                          : 1;
    slots[SLOT_VALU] = is_valu;
    slots[SLOT_REAL_VALU] = is_valu && !is_nop;
    slots[SLOT_AFTER_ATOMIC] = is_valu || opcode->action == ACTION_WAIT ? ENOUGH_ALONE : slots[SLOT_ANY];
    slots[SLOT_NOT_VMEM] = !unit_is_vmem(opcode->unit);
    slots[SLOT_NOT_SMEM] = opcode->unit != UNIT_SMEM;
    slots[SLOT_SGPR_WRITE] = (is_valu || opcode->unit == UNIT_SALU) &&
                             instruction_uses(instruction, false, OPERAND_WRITTEN, 0, REG_FLAT_SCRATCH);
    if (opcode->action == ACTION_WAIT) {
        struct wait wait = wait_decode(target, instruction);
        slots[SLOT_SGPR_WRITE] =
            wait.count[COUNTER_SA_SDST] || wait.count[COUNTER_VA_SDST] ? 0 : ENOUGH_ALONE;
    }
    return slots;
}
