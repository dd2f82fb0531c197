/* The hazards of gfx1010 to gfx1013. */
#include "sim/check/flow/solver.h"
#include "sim/check/hazards/common.h"
#include "sim/check/hazards/passes.h"
#include "sim/check/scalar_set.h"

enum memory_kind_bit { KIND_LDS = 1, KIND_VMEM = 2 };

struct gfx10_state {
    scalar_set read_late[LATE_READ_COUNTERS]; /* By the counter that shows the read to be over. */
    scalar_set read_by_smem;
    bool exec_read_outside_valu;
    uint8_t last_memory, memory_before_branch; /* enum memory_kind_bit */
};

struct gfx10_pass {
    struct inspection *inspection;
    bool has_noted_hidden_write;
};

static void mend_with_zero(struct inspection *inspection, struct finding *finding, enum counter counter)
{
    struct wait wait = wait_on(counter, 0);
    if (finding)
        inspection_mend(inspection, finding, &wait);
}

static void check_scalar_write(struct gfx10_pass *pass, struct gfx10_state *state, uint32_t statement,
                               scalar_set written)
{
    scalar_set at_risk = 0;
    for (unsigned counter = 0; counter < LATE_READ_COUNTERS; counter++)
        at_risk |= state->read_late[counter] & written;
    if (!at_risk)
        return;
    const struct instruction *instruction = instruction_at(pass->inspection, statement);
    unsigned reg = lowest_scalar(at_risk);
    const struct operand *operand = operand_with(instruction, reg, OPERAND_WRITTEN);
    bool is_hidden = operand->flags & OPERAND_HIDDEN;
    if (!is_hidden)
        memset(state->read_late, 0, sizeof state->read_late);
    else if (pass->has_noted_hidden_write)
        return;
    pass->has_noted_hidden_write |= is_hidden;
    struct finding *finding = inspection_report(
        pass->inspection, &rule_vmem_scalar_write, statement, operand,
        "%s writes %s while an earlier memory instruction may still read it%s", instruction->opcode->name,
        register_name(reg, 1).text,
        is_hidden
            ? "; Mesa guards such a hidden write and LLVM does not, so only the first in a kernel is noted"
            : "");
    if (!finding)
        return;
    note_earlier_use(pass->inspection, finding, LATE_READING_UNITS, reg, OPERAND_READ, "is read here");
    if (is_hidden)
        finding->severity = SEVERITY_NOTE;
    else
        mend_with_zero(pass->inspection, finding, COUNTER_VM_VSRC);
}

static void step_valu(struct inspection *inspection, struct gfx10_state *state, uint32_t statement,
                      scalar_set written)
{
    const struct instruction *instruction = instruction_at(inspection, statement);
    memset(state->read_late, 0, sizeof state->read_late);
    if (written & state->read_by_smem) {
        unsigned reg = lowest_scalar(written & state->read_by_smem);
        struct finding *finding = inspection_report(
            inspection, &rule_pipeline_hazard, statement, operand_with(instruction, reg, OPERAND_WRITTEN),
            "%s writes %s while an earlier scalar memory instruction may still read it",
            instruction->opcode->name, register_name(reg, 1).text);
        if (finding) {
            note_earlier_use(inspection, finding, 1 << UNIT_SMEM, reg, OPERAND_READ, "is read here");
            inspection_mend_with(inspection, finding, "s_mov_b32 null, 0");
        }
        state->read_by_smem = 0;
    }
    if ((written & scalars_from(REG_EXEC, 2)) && state->exec_read_outside_valu)
        mend_with_zero(inspection,
                       inspection_report(inspection, &rule_pipeline_hazard, statement, NULL,
                                         "%s writes EXEC while an earlier instruction may still read it",
                                         instruction->opcode->name),
                       COUNTER_SA_SDST);
    state->exec_read_outside_valu &= !written;
}

static void step_memory(struct inspection *inspection, struct gfx10_state *state, uint32_t statement,
                        scalar_set read)
{
    const struct instruction *instruction = instruction_at(inspection, statement);
    const struct effects *effects = effects_for(inspection, instruction);
    for (unsigned i = 0; i < effects->event_count; i++) {
        unsigned counter = inspection->rules.streams[effects->events[i].stream].counter;
        if (counter < LATE_READ_COUNTERS)
            state->read_late[counter] |= read;
    }
    /* Compilers disagree on which kind these are, and either kind ends the sequence. */
    if (instruction->opcode->unit == UNIT_FLAT || tag_operation(effects->tag) == OPERATION_COPY_TO_LDS) {
        state->last_memory = state->memory_before_branch = 0;
        return;
    }
    unsigned kind = instruction->opcode->unit == UNIT_DS ? KIND_LDS : KIND_VMEM;
    if (state->memory_before_branch & ~kind)
        mend_with_zero(inspection,
                       inspection_report(
                           inspection, &rule_pipeline_hazard, statement, NULL,
                           "%s follows a branch that follows %s, which may not have read its registers yet",
                           instruction->opcode->name,
                           kind == KIND_LDS ? "a vector memory instruction" : "an LDS instruction"),
                       COUNTER_STORE);
    state->last_memory = kind;
    state->memory_before_branch = 0;
}

static void step_wait(struct gfx10_state *state, const struct wait *wait)
{
    for (unsigned counter = 0; counter < LATE_READ_COUNTERS; counter++)
        if (wait->count[counter] == 0 || wait->count[COUNTER_VM_VSRC] == 0)
            state->read_late[counter] = 0;
    if (wait->count[COUNTER_DS] == 0)
        state->read_by_smem = 0;
    if (wait->count[COUNTER_STORE] == 0)
        state->last_memory = state->memory_before_branch = 0;
    state->exec_read_outside_valu &= wait->count[COUNTER_SA_SDST] != 0;
}

static void walk(void *context, void *state_pointer, uint32_t first, uint32_t end)
{
    struct gfx10_pass *pass = context;
    struct inspection *inspection = pass->inspection;
    struct gfx10_state *state = state_pointer;
    for (uint32_t i = first; i < end; i++) {
        const struct instruction *instruction = instruction_at(inspection, i);
        const struct opcode *opcode = instruction->opcode;
        struct footprint use = *footprint_of(inspection, instruction);
        if (opcode->action == ACTION_WAIT) {
            step_wait(state, &effects_for(inspection, instruction)->wait);
        } else if (opcode->unit == UNIT_VALU) {
            step_valu(inspection, state, i, use.written);
        } else if (LATE_READING_UNITS >> opcode->unit & 1) {
            step_memory(inspection, state, i, use.read);
        } else if (opcode->unit == UNIT_SALU || opcode->unit == UNIT_SMEM) {
            check_scalar_write(pass, state, i, use.written);
            if (opcode->unit == UNIT_SMEM)
                state->read_by_smem |= use.read;
            else if (opcode->stem != STEM_VERSION)
                state->read_by_smem = 0;
        }
        if (opcode->unit != UNIT_VALU)
            state->exec_read_outside_valu |= (use.read & scalars_from(REG_EXEC, 2)) != 0;
        if (opcode->action == ACTION_BRANCH || opcode->action == ACTION_JUMP)
            state->memory_before_branch |= state->last_memory;
    }
}

void check_gfx10_hazards(struct inspection *inspection)
{
    static const struct analysis analysis = {sizeof(struct gfx10_state), .walk = walk};
    if (inspection->program->target->family == FAMILY_GFX10_1)
        solve(inspection, inspection->body, &analysis, &(struct gfx10_pass){inspection},
              &(struct gfx10_state){0});
}
