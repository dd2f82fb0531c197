#include "sim/litmus/threads/liveness.h"

#include "isa/register_uses.h"
#include "sim/exec/wave.h"

enum { USABLE_REGISTERS = REG_VGPR + MAX_BANKED_VGPRS, MOST_WORDS = USABLE_REGISTERS / 64 };

struct liveness_work {
    struct liveness *liveness;
    const struct liveness_question *question;
    int16_t indices[USABLE_REGISTERS];
    uint64_t vectors[MOST_WORDS];
};

static void choose_range(struct liveness *liveness, const struct liveness_question *question)
{
    const struct function *start = question->start;
    bool stays = start != NULL;
    for (uint32_t i = start ? start->first : 0; stays && i < start->end; i++) {
        const struct statement *statement = &question->program->statements[i];
        enum action action = statement->instruction->opcode->action;
        if (action_has_target(action))
            stays = statement->target >= start->first && statement->target < start->end;
        else
            stays = !action_transfers_control(action) || action >= ACTION_END;
    }
    enum action last =
        stays ? question->program->statements[start->end - 1].instruction->opcode->action : ACTION_COMPUTE;
    stays = last == ACTION_END || last == ACTION_JUMP;
    liveness->first = stays ? start->first : 0;
    liveness->end = stays ? start->end : question->program->statement_count;
}

static void choose_registers(struct liveness_work *work)
{
    const struct liveness_question *question = work->question;
    struct liveness *liveness = work->liveness;
    uint8_t uses[USABLE_REGISTERS] = {[REG_EXEC] = OPERAND_READ, OPERAND_READ};
    unsigned end_of_uses = REG_EXEC + 2;
    for (uint32_t i = liveness->first; i < liveness->end; i++) {
        const struct instruction *instruction = question->program->statements[i].instruction;
        FOR_EACH_USE(use, instruction, question->wave64, OPERAND_READ | OPERAND_WRITTEN) {
            bool is_indexed = question->start && (instruction->opcode->traits & OPCODE_INDEXED);
            unsigned end = !is_indexed ? use.first + use.count
                           : register_is_vector(use.first)
                               ? REG_VGPR + target_vgprs(question->program->target)
                               : REG_VCC;
            for (unsigned reg = use.first; reg < MIN(MAX(end, use.first + use.count), USABLE_REGISTERS);
                 reg++) {
                uses[reg] |= use.operand->flags & (OPERAND_READ | OPERAND_WRITTEN);
                end_of_uses = MAX(end_of_uses, reg + 1);
            }
        }
    }
    liveness->registers = g_array_sized_new(FALSE, FALSE, sizeof(uint16_t), 16);
    memset(work->indices, -1, sizeof work->indices);
    for (unsigned reg = 0; reg < end_of_uses; reg++)
        if (question->start ? uses[reg] : uses[reg] & OPERAND_WRITTEN) {
            unsigned index = liveness->registers->len;
            work->indices[reg] = (int16_t)index;
            work->vectors[index / 64] |= (uint64_t)register_is_vector(reg) << index % 64;
            g_array_append_val(liveness->registers, (uint16_t){reg});
        }
    liveness->words = liveness->registers->len / 64 + 1;
}

static void set_range(const struct liveness_work *work, uint64_t *set, unsigned first, unsigned count,
                      bool is_live)
{
    for (unsigned reg = first; reg < MIN(first + count, USABLE_REGISTERS); reg++) {
        int index = work->indices[reg];
        if (index >= 0)
            set[index / 64] = (set[index / 64] & ~(UINT64_C(1) << index % 64)) | (uint64_t)is_live
                                                                                     << index % 64;
    }
}

/* Whether a write leaves nothing of the old value, in the active lanes. In doubt it does not. */
static bool replaces(const struct operand_use *use)
{
    const struct opcode *opcode = use->half->opcode;
    if (opcode->stem == STEM_CMOV || opcode->stem == STEM_CMOVK || operand_halves(use->operand) != HALF_BOTH)
        return false;
    if (!register_is_vector(use->first) || action_accesses_memory(opcode->action))
        return true;
    return opcode->unit == UNIT_VALU && !use->half->modifier_count && type_bits(opcode->type) >= 24 &&
           opcode->stem != STEM_WRITELANE && opcode->stem != STEM_PERMLANE;
}

static uint64_t *sets_at(const struct liveness *liveness, uint32_t statement)
{
    return &liveness->sets[(size_t)(MIN(statement, liveness->end) - liveness->first) * 2 * liveness->words];
}

static void join_successors(const struct liveness_work *work, uint32_t index, uint64_t *sets)
{
    const struct liveness *liveness = work->liveness;
    const struct statement *statement = &work->question->program->statements[index];
    enum action action = statement->instruction->opcode->action;
    bool goes_anywhere = action >= ACTION_CALL && action < ACTION_END;
    const uint64_t *next = sets_at(liveness, action == ACTION_END ? liveness->end : index + 1);
    const uint64_t *target = action_has_target(action) ? sets_at(liveness, statement->target) : next;
    for (unsigned i = 0; i < 2 * liveness->words; i++)
        sets[i] = goes_anywhere ? UINT64_MAX : target[i] | (action == ACTION_JUMP ? 0 : next[i]);
}

/* Returns whether the statement's sets have changed. */
static bool step_back(const struct liveness_work *work, uint32_t index)
{
    const struct instruction *instruction = work->question->program->statements[index].instruction;
    unsigned words = work->liveness->words;
    bool wave64 = work->question->wave64;
    uint64_t active[2 * MOST_WORDS + 2], *any = active + words;
    join_successors(work, index, active);
    FOR_EACH_USE(use, instruction, wave64, OPERAND_WRITTEN) {
        if (use.first >= REG_EXEC && use.first <= REG_EXEC + 1)
            for (unsigned i = 0; i < words; i++)
                active[i] |= any[i];
        else if (replaces(&use))
            set_range(work, active, use.first, use.count, false);
    }
    FOR_EACH_USE(use, instruction, wave64, OPERAND_READ)
        set_range(work, active, use.first, use.count, true);
    set_range(work, active, REG_EXEC, 2, true);
    for (unsigned i = 0; i < words; i++) {
        active[i] |= instruction->opcode->traits & OPCODE_INDEXED ? UINT64_MAX : 0;
        any[i] = active[i] | (any[i] & work->vectors[i]);
    }
    uint64_t *sets = sets_at(work->liveness, index);
    bool has_changed = memcmp(sets, active, 2 * words * sizeof *sets) != 0;
    memcpy(sets, active, 2 * words * sizeof *sets);
    return has_changed;
}

void liveness_init(struct liveness *liveness, const struct liveness_question *question)
{
    struct liveness_work work = {liveness, question};
    choose_range(liveness, question);
    choose_registers(&work);
    liveness->sets = g_new0(uint64_t, (size_t)(liveness->end - liveness->first + 1) * 2 * liveness->words);
    for (unsigned i = 0; i < 2 * question->observed->len; i++)
        set_range(&work, sets_at(liveness, liveness->end) + (size_t)(i % 2) * liveness->words,
                  g_array_index(question->observed, uint16_t, i / 2), 1, true);
    for (bool goes_on = true; goes_on;) {
        bool has_changed = false, has_loop = false;
        for (uint32_t i = liveness->end; i-- > liveness->first;) {
            const struct statement *statement = &question->program->statements[i];
            has_loop |= action_has_target(statement->instruction->opcode->action) && statement->target <= i;
            has_changed |= step_back(&work, i);
        }
        goes_on = has_changed && has_loop;
    }
}

void liveness_clear(struct liveness *liveness)
{
    g_array_unref(liveness->registers);
    g_free(liveness->sets);
}

int liveness_index(const struct liveness *liveness, unsigned reg)
{
    for (unsigned i = 0; i < liveness->registers->len; i++)
        if (g_array_index(liveness->registers, uint16_t, i) == reg)
            return (int)i;
    return -1;
}
