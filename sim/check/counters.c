/* Takes a scoreboard along every path. */
#include "isa/vgpr_banks.h"
#include "sim/check/flow/solver.h"
#include "sim/check/indexing.h"
#include "sim/check/order/fences.h"
#include "sim/check/order/order.h"
#include "sim/check/passes.h"
#include "sim/check/paths/trials.h"
#include "sim/check/paths/values.h"
#include "sim/check/slack.h"
#include "sim/findings/hazard_findings.h"
#include "sim/findings/rules.h"

struct counter_pass {
    struct inspection *inspection;
    GArray *hazards;
    struct order_check *order;
    struct slack *slack; /* Or NULL. */
    bool observes_waits; /* Even where nothing is in flight. */
    bool transfers_wait; /* For XCNT. */
    struct claim_trials trials;
};

static void doubt_banks(struct inspection *inspection, struct scoreboard *board, uint32_t statement)
{
    for (const struct instruction *half = instruction_at(inspection, statement); half; half = half->dual)
        for (const struct operand *operand = half->operands; operand < half->operands + half->explicit_count;
             operand++)
            if (banked_register(half, operand, board->uncertain_msbs) != operand->reg) {
                inspection_report(inspection, &rule_undecided, statement, operand,
                                  "undecided: which register %s means is not known, since its bank differs "
                                  "between paths or is set from a register",
                                  register_name(operand->reg, operand->count).text);
                board->uncertain_msbs = 0;
            }
}

static void step_with_care(struct counter_pass *pass, struct scoreboard *board, uint32_t statement)
{
    struct inspection *inspection = pass->inspection;
    const struct instruction *instruction = instruction_at(inspection, statement);
    struct effects effects = *effects_for(inspection, instruction);
    if ((instruction->opcode->traits & OPCODE_INDEXED) ||
        (board->indexes_vgprs && instruction->opcode->unit == UNIT_VALU))
        board->index_offset = indexing_observe(inspection, board, statement);
    if (inspection_has(inspection, ACTION_SOFT_FENCE))
        fences_observe(inspection, board, statement);
    if (pass->slack && instruction->opcode->action == ACTION_WAIT)
        slack_observe(pass->slack, board, statement);
    effects.tag = order_observe(pass->order, board, statement, effects.tag);
    scoreboard_step(board, &inspection->rules, statement, instruction, &effects, pass->hazards);
    if (instruction->opcode->action == ACTION_SET_MODE && instruction->operands[1].count &&
        inspection->program->target->family == FAMILY_GFX125X) {
        struct numbers banks = values_banks_after(inspection, statement);
        board->vgpr_msbs = banks.ones;
        board->uncertain_msbs = ~(banks.zeros | banks.ones);
    }
}

static inline bool may_conflict(const struct scoreboard *board, const struct footprint *footprint)
{
    return board->holds_registers && (board->vgpr_msbs || footprint_meets(footprint, board->unwritable));
}

static inline bool may_retire(struct inspection *inspection, const struct scoreboard *board,
                              const struct instruction *wait)
{
    return board->count && (board->expert_mode || wait->reads_scalar ||
                            (effects_for(inspection, wait)->waited & MEMORY_COUNTERS));
}

/* Whether only its operands matter, outside expert scheduling mode. */
static inline bool only_computes(const struct counter_pass *pass, const struct opcode *opcode)
{
    return (opcode->action < ACTION_LOAD || (opcode->action >= ACTION_GET_PC && !pass->transfers_wait)) &&
           !(opcode->traits & (OPCODE_INDEXED | OPCODE_INTERPOLATES | OPCODE_ENDS_REPLAY));
}

static void walk(void *context, void *state, uint32_t first, uint32_t end)
{
    struct counter_pass *pass = context;
    struct inspection *inspection = pass->inspection;
    struct scoreboard *board = state;
    const struct statement *statements = inspection->program->statements;
    for (uint32_t i = first; i < end; i++) {
        const struct instruction *instruction = statements[i].instruction;
        const struct opcode *opcode = instruction->opcode;
        if (pass->trials.doubted)
            claim_trials_correct(&pass->trials, board, i);
        if (board->uncertain_msbs)
            doubt_banks(inspection, board, i);
        bool is_plain_wait = opcode->action == ACTION_WAIT && !pass->observes_waits;
        if (!is_plain_wait && (!only_computes(pass, opcode) || board->indexes_vgprs))
            step_with_care(pass, board, i);
        else if (is_plain_wait
                     ? may_retire(inspection, board, instruction)
                     : board->expert_mode || may_conflict(board, footprint_of(inspection, instruction)))
            scoreboard_step(board, &inspection->rules, i, instruction, effects_for(inspection, instruction),
                            pass->hazards);
    }
}

static bool join(G_GNUC_UNUSED void *context, void *into, const void *from, G_GNUC_UNUSED bool goes_back)
{
    return scoreboard_join(into, from);
}

static void copy(void *to, const void *from)
{
    scoreboard_copy(to, from);
}

static void clear(void *state)
{
    scoreboard_clear(state);
}

static void after_call(void *context, void *state, uint32_t statement)
{
    scoreboard_after_call(state, &((struct counter_pass *)context)->inspection->rules, statement);
}

static void at_return(void *context, void *state, uint32_t statement)
{
    struct counter_pass *pass = context;
    scoreboard_return(state, &pass->inspection->rules, statement, pass->hazards);
}

static bool passes_through(G_GNUC_UNUSED void *context, const void *state, const struct routine *callee)
{
    const struct scoreboard *board = state;
    return callee->is_quiet && !board->expert_mode && !board->uncertain_msbs && !board->indexes_vgprs &&
           !board->vgpr_msbs && !may_conflict(board, &callee->footprint);
}

static const struct analysis counter_analysis = {
    sizeof(struct scoreboard), walk, join, copy, clear, after_call, at_return, passes_through,
};

static void run(struct counter_pass *pass)
{
    struct inspection *inspection = pass->inspection;
    struct scoreboard board = {.judge = &pass->trials.judge};
    if (!inspection->function->is_kernel)
        scoreboard_enter_function(&board, &inspection->rules);
    solve(inspection, inspection->body, &counter_analysis, pass, &board);
    scoreboard_clear(&board);
}

static void describe_path(struct finding *finding, const struct hazard *hazard, void *trials)
{
    claim_trials_describe(trials, hazard->cause, hazard->stream, finding);
}

void check_counters(struct inspection *inspection)
{
    g_autoptr(GArray) hazards = g_array_new(FALSE, FALSE, sizeof(struct hazard));
    struct counter_pass pass = {inspection,
                                hazards,
                                order_new(inspection),
                                inspection->options->slack ? slack_new(inspection) : NULL,
                                inspection->options->slack || inspection_has(inspection, ACTION_SOFT_FENCE),
                                inspection->program->target->family == FAMILY_GFX125X};
    claim_trials_init(&pass.trials, inspection);
    run(&pass);
    hazard_findings(inspection->program, &inspection->rules, hazards, describe_path, &pass.trials,
                    inspection->report->findings);
    for (unsigned i = 0; i < hazards->len; i++) {
        const struct hazard *hazard = &g_array_index(hazards, struct hazard, i);
        inspection_add_repair(inspection, (struct repair){hazard_rule(hazard), hazard->statement,
                                                          .wait = hazard->mend, .cause = hazard->cause});
    }
    if (pass.slack)
        slack_finish(pass.slack);
    order_finish(pass.order, hazards);
    claim_trials_clear(&pass.trials);
}
