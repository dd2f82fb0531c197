#include "isa/parser/draft.h"

enum { HALVES = OPERAND_LOW | OPERAND_HIGH };

static bool fits(const struct operand *operand, struct slot slot)
{
    bool takes_scalar = slot.accepts & (ACCEPTS_SGPR | ACCEPTS_MASK);
    switch ((enum operand_kind)operand->kind) {
    case OPERAND_REGISTER:
        if (slot.accepts == ACCEPTS_MASK)
            return !register_is_vector(operand->reg) && operand->count <= 2;
        unsigned file = operand->reg >= REG_AGPR   ? ACCEPTS_AGPR
                        : operand->reg >= REG_VGPR ? ACCEPTS_VGPR
                                                   : ACCEPTS_SGPR;
        return (slot.accepts & file) &&
               (!slot.width || operand->count == slot.width || operand->reg == REG_SCC);
    case OPERAND_NULL:
    case OPERAND_SOURCE:
        return takes_scalar || (operand->kind == OPERAND_SOURCE && operand->integer == SOURCE_LDS_DIRECT);
    case OPERAND_OFF:
        return slot.accepts & ACCEPTS_OFF;
    default:
        return (slot.accepts & ACCEPTS_CONSTANT) ||
               (slot.accepts == ACCEPTS_MASK && slot.access == OPERAND_READ);
    }
}

/* The assembler lets a writer leave out a VCC, a scalar access's offset, and the operand of s_endpgm. */
static bool may_omit(const struct draft *draft, const struct form *form, unsigned index, unsigned missing)
{
    if (form->mask_count)
        return form->slots[index].accepts == ACCEPTS_MASK && missing == form->mask_count;
    const struct opcode *opcode = &draft->mnemonic->opcode;
    return missing == 1 && index + 1 == form->slot_count && (form->slots[index].accepts & ACCEPTS_CONSTANT) &&
           (opcode->unit == UNIT_SMEM || opcode->action == ACTION_END);
}

struct mismatch {
    int given; /* The first operand that did not fit; -1 if no form has that many. */
    struct slot wanted;
};

static bool try_form(struct draft *draft, const struct form *form, struct mismatch *furthest)
{
    unsigned missing = form->slot_count - (draft->given_count - draft->listed_count), omitted = 0;
    for (unsigned i = 0; missing && i < form->slot_count; i++)
        omitted += may_omit(draft, form, i, missing);
    if (omitted != missing)
        return false;

    unsigned next = 0, count = 0, mask_width = 0, any_access = 0, scalar_access = form->hidden_scalar_access;
    for (unsigned i = 0; i < form->slot_count; i++) {
        struct slot slot = form->slots[i];
        any_access |= slot.access;
        if (missing && may_omit(draft, form, i, missing)) {
            struct operand vcc = {
                .reg = REG_VCC, .count = 1, .flags = OPERAND_HIDDEN | OPERAND_WAVE_WIDE | slot.access};
            draft->operands[count++] = form->mask_count ? vcc : (struct operand){.kind = OPERAND_INTEGER};
            scalar_access |= form->mask_count ? slot.access : 0;
            continue;
        }
        do {
            const struct operand *given = &draft->given[next].operand;
            if (!fits(given, slot)) {
                if ((int)next > furthest->given)
                    *furthest = (struct mismatch){(int)next, slot};
                return false;
            }
            if (given->count && !register_is_vector(given->reg)) {
                scalar_access |= slot.access;
                mask_width = slot.accepts == ACCEPTS_MASK ? given->count : mask_width;
            }
            draft->position_of_given[next++] = count;
            draft->operands[count] = *given;
            draft->operands[count++].flags |= slot.access;
        } while (draft->listed_count && next < draft->given_count &&
                 (draft->given[next].operand.flags & OPERAND_LISTED));
    }
    memcpy(&draft->operands[count], form->hidden, sizeof form->hidden);
    struct instruction *instruction = &draft->instruction;
    instruction->explicit_count = count;
    instruction->operand_count = count + form->hidden_count;
    instruction->mask_width = mask_width;
    instruction->has_result = any_access & OPERAND_WRITTEN;
    instruction->reads_scalar = scalar_access & OPERAND_READ;
    instruction->writes_scalar = scalar_access & OPERAND_WRITTEN;
    return true;
}

static char *describe_slot(struct slot slot)
{
    static const char *const files[] = {"VGPR", "SGPR", "AGPR"};
    static const char *const others[] = {"a constant", "'off'", "a lane mask"};
    GString *text = g_string_new(NULL);
    for (unsigned bit = 0; slot.accepts >> bit; bit++) {
        if (!(slot.accepts >> bit & 1))
            continue;
        g_string_append(text, !text->len ? "" : slot.accepts >> bit == 1 ? " or " : ", ");
        if (bit >= G_N_ELEMENTS(files))
            g_string_append(text, others[bit - G_N_ELEMENTS(files)]);
        else if (slot.width)
            g_string_append_printf(text, "%u %s%s", slot.width, files[bit], slot.width > 1 ? "s" : "");
        else
            g_string_append_printf(text, "%ss", files[bit]);
    }
    return g_string_free(text, FALSE);
}

static bool match_form(struct draft *draft, struct cursor *cursor)
{
    const struct mnemonic *mnemonic = draft->mnemonic;
    struct mismatch furthest = {.given = -1};
    for (unsigned i = 0; i < mnemonic->form_count; i++)
        if (try_form(draft, &mnemonic->forms[i], &furthest))
            return true;
    if (furthest.given >= 0) {
        struct span spelling = span_trim(draft->given[furthest.given].spelling);
        g_autofree char *wanted = describe_slot(furthest.wanted);
        return cursor_fail(cursor, spelling, "%s takes %s here, not '%.*s'", mnemonic->opcode.name, wanted,
                           SPAN_ARGS(spelling));
    }
    int given = (int)(draft->given_count - draft->listed_count), nearest = mnemonic->forms[0].slot_count;
    for (unsigned i = 1; i < mnemonic->form_count; i++)
        if (ABS(mnemonic->forms[i].slot_count - given) < ABS(nearest - given))
            nearest = mnemonic->forms[i].slot_count;
    struct span culprit =
        given > nearest ? span_trim(draft->given[draft->given_count - 1].spelling) : draft->name;
    return cursor_fail(cursor, culprit, "%s takes %d operand%s, not %d", mnemonic->opcode.name, nearest,
                       plural(nearest), given);
}

static void read_hidden(struct draft *draft, unsigned reg, unsigned count)
{
    draft->instruction.reads_scalar |= reg != REG_EXEC;
    for (unsigned i = draft->instruction.explicit_count; i < draft->instruction.operand_count; i++) {
        if (draft->operands[i].reg == reg) {
            draft->operands[i].flags |= OPERAND_READ;
            return;
        }
    }
    unsigned wide = reg == REG_VCC || reg == REG_EXEC ? OPERAND_WAVE_WIDE : 0;
    draft->operands[draft->instruction.operand_count++] =
        (struct operand){.reg = reg, .count = count, .flags = OPERAND_HIDDEN | OPERAND_READ | wide};
}

/* src_vccz and src_execz are worked out from the registers. */
static void settle_sources(struct draft *draft)
{
    for (unsigned i = 0; i < draft->given_count; i++) {
        const struct operand *source = &draft->given[i].operand;
        if (source->kind == OPERAND_SOURCE &&
            (source->integer == SOURCE_VCCZ || source->integer == SOURCE_EXECZ))
            read_hidden(draft, source->integer == SOURCE_VCCZ ? REG_VCC : REG_EXEC, 1);
        else if (source->kind == OPERAND_SOURCE && source->integer == SOURCE_LDS_DIRECT)
            read_hidden(draft, REG_M0, 1);
    }
}

/* From gfx942 and gfx10 on, the base of scratch is in no register that code can load. */
static bool reads_flat_scratch(const struct opcode *opcode, const struct target *target)
{
    return (opcode->unit == UNIT_SCRATCH || opcode->unit == UNIT_FLAT) && target->family == FAMILY_GFX9 &&
           !(target->features & TARGET_GFX942);
}

static bool settle_atomic(struct draft *draft, struct cursor *cursor)
{
    enum unit unit = draft->mnemonic->opcode.unit;
    struct operand *first = &draft->operands[0];
    bool returns = (instruction_modifier(&draft->instruction, MODIFIER_TH, 0) & 1) ||
                   instruction_has(&draft->instruction, MODIFIER_GLC) ||
                   instruction_has(&draft->instruction, MODIFIER_SC0);
    if (returns && (unit == UNIT_BUFFER || unit == UNIT_IMAGE || unit == UNIT_SMEM)) {
        first->flags |= OPERAND_WRITTEN;
        draft->instruction.has_result = true;
        draft->instruction.writes_scalar = unit == UNIT_SMEM;
    }
    if (unit != UNIT_DS && returns != draft->instruction.has_result)
        return cursor_fail(
            cursor, draft->name,
            "an atomic that returns needs both a destination and th:TH_ATOMIC_RETURN (glc or sc0 "
            "before gfx12)");
    return true;
}

/* An understated destination would hide pending registers. */
static bool settle_image(struct draft *draft, const struct target *target, struct cursor *cursor)
{
    const struct opcode *opcode = &draft->mnemonic->opcode;
    if ((opcode->traits & OPCODE_UPDATES_RAY) && draft->listed_count >= 3) {
        draft->operands[3].flags |= OPERAND_WRITTEN;
        draft->operands[4].flags |= OPERAND_WRITTEN;
    }
    draft->instruction.has_result &= draft->operands[0].kind != OPERAND_OFF;
    if ((opcode->action != ACTION_LOAD && opcode->action != ACTION_SAMPLE) || !draft->instruction.has_result)
        return true;
    unsigned channels = __builtin_popcount(instruction_modifier(&draft->instruction, MODIFIER_DMASK, 0) & 15);
    /* On gfx10, image_msaa_load takes as many as dmask says. */
    bool has_four = (opcode->traits & OPCODE_FOUR_CHANNELS) &&
                    (!opcode_matches(opcode, "msaa_load") || target->family >= FAMILY_GFX11);
    channels = has_four ? 4 : MAX(channels, 1);
    unsigned needed = (instruction_has(&draft->instruction, MODIFIER_D16) ? (channels + 1) / 2 : channels) +
                      instruction_has(&draft->instruction, MODIFIER_TFE);
    if (draft->given_count > 2 && (draft->operands[0].flags & OPERAND_WRITTEN) &&
        draft->operands[0].count < needed)
        return cursor_fail(cursor, draft->given[0].spelling,
                           "with these modifiers the instruction writes %u registers", needed);
    return true;
}

static bool settle_memory(struct draft *draft, const struct target *target, struct cursor *cursor)
{
    const struct opcode *opcode = &draft->mnemonic->opcode;
    struct operand *first = &draft->operands[0];
    bool goes_to_lds = instruction_has(&draft->instruction, MODIFIER_LDS);
    if (goes_to_lds || instruction_has(&draft->instruction, MODIFIER_GDS) ||
        instruction_has(&draft->instruction, MODIFIER_ROW_EN))
        read_hidden(draft, REG_M0, 1);
    if (opcode->action == ACTION_ATOMIC)
        return settle_atomic(draft, cursor);
    if (opcode->unit == UNIT_IMAGE)
        return settle_image(draft, target, cursor);
    if (opcode->action != ACTION_LOAD)
        return true;
    draft->instruction.has_result = !goes_to_lds;
    if (goes_to_lds && (first->flags & OPERAND_WRITTEN))
        *first = (struct operand){.kind = OPERAND_OFF};
    else if (!goes_to_lds && !(first->flags & OPERAND_WRITTEN))
        return cursor_fail(cursor, draft->name, "%s needs a destination, or the lds modifier", opcode->name);
    else if (first->count == 1 && (opcode->traits & (OPCODE_WRITES_LOW | OPCODE_WRITES_HIGH)))
        first->flags =
            (first->flags & ~HALVES) | (opcode->traits & OPCODE_WRITES_HIGH ? OPERAND_HIGH : OPERAND_LOW);
    return true;
}

/* Lanes that DPP disables, and bytes that SDWA preserves, keep the destination's old value. */
static void settle_valu(struct draft *draft)
{
    const struct instruction *instruction = &draft->instruction;
    bool keeps_old = instruction_dpp_pattern(instruction) ||
                     instruction_modifier(instruction, MODIFIER_DST_UNUSED, 0) == UNUSED_PRESERVE;
    if (keeps_old && register_is_vector(draft->operands[0].reg))
        draft->operands[0].flags |= OPERAND_READ;
}

static unsigned encoded_size(const struct draft *draft, const struct target *target)
{
    const struct opcode *opcode = &draft->mnemonic->opcode;
    if (opcode->unit == UNIT_CONTROL || (opcode->traits & OPCODE_NO_LITERAL))
        return 4;
    if (opcode->unit != UNIT_SALU)
        return unit_is_vmem(opcode->unit) && target_is_gfx12(target) ? 12 : 8;
    for (unsigned i = 0; i < draft->given_count; i++)
        if (draft->given[i].formula || operand_is_literal(&draft->given[i].operand))
            return 8;
    return 4;
}

bool draft_complete(struct draft *draft, const struct target *target, struct cursor *cursor)
{
    struct instruction *instruction = &draft->instruction;
    const struct opcode *opcode = instruction->opcode = &draft->mnemonic->opcode;
    if (!match_form(draft, cursor))
        return false;
    if (opcode->unit == UNIT_VALU)
        settle_valu(draft);
    else if (opcode->unit >= UNIT_SMEM && !settle_memory(draft, target, cursor))
        return false;
    if (reads_flat_scratch(opcode, target))
        read_hidden(draft, REG_FLAT_SCRATCH, 2);
    settle_sources(draft);
    instruction->size = encoded_size(draft, target);
    return true;
}
