/* Takes a scoreboard along every path. */
#include "isa/vgpr_banks.h"
#include "sim/check/flow/guards.h"
#include "sim/check/flow/search.h"
#include "sim/check/flow/solver.h"
#include "sim/check/order/fences.h"
#include "sim/check/order/order.h"
#include "sim/check/passes.h"
#include "sim/check/slack.h"
#include "sim/findings/hazard_findings.h"
#include "sim/findings/rules.h"

struct counter_pass {
    struct inspection *inspection;
    GArray *hazards; /* NULL on the second run, which only tells LDS operations apart. */
    struct order_check *order;
    struct slack *slack; /* Or NULL. */
    GHashTable *guards;  /* Or NULL. */

    struct scoreboard on_edge;
};

/* M0, if the nearest write to it in the block is of a constant; else -1. */
static int64_t constant_m0(const struct inspection *inspection, uint32_t statement)
{
    enum { REACH = 32 };
    uint32_t first = inspection->blocks->all[block_of(inspection->blocks, statement)].first;
    for (uint32_t i = statement, stop = look_back_to(statement, REACH, first); i-- > stop;) {
        const struct instruction *instruction = instruction_at(inspection, i);
        if (!instruction->has_result || instruction->operands[0].reg != REG_M0)
            continue;
        bool is_move = instruction->opcode->stem == STEM_MOV || instruction->opcode->stem == STEM_MOVK;
        int64_t value = instruction->operands[1].integer;
        return is_move && instruction->operands[1].kind == OPERAND_INTEGER && value < REG_COUNT ? value : -1;
    }
    return -1;
}

/* Compilers wait for the indexed array alone, and nothing says how far that extends. */
static void note_unknown_index(struct counter_pass *pass, const struct scoreboard *board, uint32_t statement)
{
    const struct instruction *instruction = instruction_at(pass->inspection, statement);
    bool is_scalar = instruction->opcode->unit == UNIT_SALU &&
                     instruction->opcode->action == ACTION_COMPUTE && instruction->has_result;
    for (uint32_t i = 0; i < board->count; i++) {
        const struct claim *claim = &board->claims[i];
        if (claim->hold != HOLD_RESULTS || register_is_vector(claim->reg) == is_scalar ||
            claim->statement == NO_STATEMENT)
            continue;
        struct finding *finding =
            inspection_report(pass->inspection, &rule_indexed_register, statement, NULL,
                              "%s indexes registers at run time, so only the one that is named was checked",
                              instruction->opcode->name);
        if (finding)
            finding_add_note(finding, pass->inspection->program, claim->statement,
                             "%s may be pending from here", register_name(claim->reg, claim->count).text);
        return;
    }
}

static void doubt_banks(struct inspection *inspection, struct scoreboard *board, uint32_t statement)
{
    for (const struct instruction *half = instruction_at(inspection, statement); half; half = half->dual)
        for (const struct operand *operand = half->operands; operand < half->operands + half->explicit_count;
             operand++)
            if (banked_register(half, operand, board->uncertain_msbs) != operand->reg) {
                inspection_report(inspection, &rule_undecided, statement, operand,
                                  "undecided: which register %s means depends on the path, since "
                                  "s_set_vgpr_msb differs between them",
                                  register_name(operand->reg, operand->count).text);
                board->uncertain_msbs = 0;
            }
}

static void step_with_care(struct counter_pass *pass, struct scoreboard *board, uint32_t statement)
{
    struct inspection *inspection = pass->inspection;
    const struct instruction *instruction = instruction_at(inspection, statement);
    struct effects effects = *effects_for(inspection, instruction);
    if (instruction->opcode->traits & OPCODE_INDEXED) {
        int64_t index = constant_m0(inspection, statement);
        if (index < 0)
            note_unknown_index(pass, board, statement);
        board->index_offset = MAX(index, 0);
    }
    if (inspection_has(inspection, ACTION_SOFT_FENCE) && pass->hazards)
        fences_observe(inspection, board, statement);
    if (pass->slack && instruction->opcode->action == ACTION_WAIT)
        slack_observe(pass->slack, board, statement);
    effects.tag = order_observe(pass->order, board, statement, effects.tag);
    scoreboard_step(board, &inspection->rules, statement, instruction, &effects, pass->hazards);
}

static const struct block_guards *guards_at(const struct counter_pass *pass, uint32_t block)
{
    return pass->guards ? g_hash_table_lookup(pass->guards, GUINT_TO_POINTER(block)) : NULL;
}

static const void *along_edge(void *context, const void *state, uint32_t from, uint32_t to)
{
    struct counter_pass *pass = context;
    const struct block_guards *guards = guards_at(pass, from);
    uint32_t target = pass->inspection->blocks->all[from].target;
    if (!guards || target == from + 1)
        return state;
    struct edge_guards edge = to == target ? guards->taken : guards->not_taken;
    scoreboard_copy(&pass->on_edge, state);
    scoreboard_assume(&pass->on_edge, edge.known, edge.excluded);
    return &pass->on_edge;
}

static void walk(void *context, void *state, uint32_t first, uint32_t end)
{
    struct counter_pass *pass = context;
    struct inspection *inspection = pass->inspection;
    struct scoreboard *board = state;
    const struct statement *statements = inspection->program->statements;
    const struct block_guards *guards = guards_at(pass, block_of(inspection->blocks, first));
    if (guards)
        scoreboard_forget_guards(board, guards->forgotten);
    for (uint32_t i = first; i < end; i++) {
        const struct instruction *instruction = statements[i].instruction;
        const struct opcode *opcode = instruction->opcode;
        if (board->uncertain_msbs)
            doubt_banks(inspection, board, i);
        if (opcode->action >= ACTION_LOAD || (opcode->traits & OPCODE_INDEXED))
            step_with_care(pass, board, i);
        else if (board->expert_mode || (opcode->traits & (OPCODE_INTERPOLATES | OPCODE_ENDS_REPLAY)) ||
                 scoreboard_may_conflict(board, instruction))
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
    uint64_t shared = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(callee->touched); i++)
        shared |= callee->touched[i] & board->unwritable[i];
    return callee->is_quiet && !shared && !board->expert_mode && !board->vgpr_msbs && !board->uncertain_msbs;
}

static const struct analysis counter_analysis = {
    sizeof(struct scoreboard), walk, join, copy, clear, after_call, at_return, passes_through, along_edge,
};

static void run(struct counter_pass *pass)
{
    struct inspection *inspection = pass->inspection;
    struct scoreboard board = {0};
    if (!inspection->function->is_kernel)
        scoreboard_enter_function(&board, &inspection->rules);
    solve(inspection, inspection->body, &counter_analysis, pass, &board);
    scoreboard_clear(&board);
    scoreboard_clear(&pass->on_edge);
}

static void describe_path(struct finding *finding, const struct hazard *hazard, void *inspection)
{
    note_path(inspection, finding, hazard->cause, hazard->stream, hazard->statement);
}

void check_counters(struct inspection *inspection)
{
    g_autoptr(GArray) hazards = g_array_new(FALSE, FALSE, sizeof(struct hazard));

    g_autoptr(GHashTable) guards = guards_find(inspection);
    struct counter_pass pass = {inspection, hazards, order_new(inspection),
                                inspection->options->slack ? slack_new(inspection) : NULL, guards};
    run(&pass);
    hazard_findings(inspection->program, &inspection->rules, hazards, describe_path, inspection,
                    inspection->report->findings);
    for (unsigned i = 0; i < hazards->len; i++) {
        const struct hazard *hazard = &g_array_index(hazards, struct hazard, i);
        inspection_add_repair(inspection, (struct repair){hazard_rule(hazard), hazard->statement,
                                                          .wait = hazard->mend, .cause = hazard->cause});
    }
    if (pass.slack)
        slack_finish(pass.slack);
    if (order_learn_addresses(pass.order))
        run(&(struct counter_pass){inspection, NULL, pass.order, NULL, guards});
    order_finish(pass.order);
}
