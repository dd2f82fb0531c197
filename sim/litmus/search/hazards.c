#include "sim/litmus/search/hazards.h"

#include "sim/findings/hazard_findings.h"

/* Takes a scoreboard along the branches that the search took, until the boards where paths meet are stable.
 */
struct hazard_walk {
    const struct automaton *automaton;
    struct scoreboard **boards; /* By statement, where a branch has led. */
    GArray *changed;            /* uint32_t statements */
    GArray *hazards;
};

static void branch_to(struct hazard_walk *walk, uint32_t statement, const struct scoreboard *board)
{
    if (statement >= walk->automaton->program->statement_count)
        return;
    if (!walk->boards[statement])
        scoreboard_copy(walk->boards[statement] = g_new0(struct scoreboard, 1), board);
    else if (!scoreboard_join(walk->boards[statement], board))
        return;
    g_array_append_val(walk->changed, statement);
}

static void walk_from(struct hazard_walk *walk, uint32_t first, struct scoreboard *board)
{
    const struct automaton *automaton = walk->automaton;
    const struct program *program = automaton->program;
    for (uint32_t i = first; i < program->statement_count; i++) {
        const struct statement *statement = &program->statements[i];
        /* Whether a SCOPE_SYS store may do without its waits is for the final states to say. */
        struct effects effects = effects_of(&automaton->rules, statement->instruction);
        effects.flags &= ~EFFECT_SYS_STORE;
        scoreboard_step(board, &automaton->rules, i, statement->instruction, &effects, walk->hazards);
        enum action action = statement->instruction->opcode->action;
        if (!action_transfers_control(action))
            continue;
        if (action_has_target(action) && (automaton->sites[i].exits & LEFT_BY_TARGET))
            branch_to(walk, statement->target, board);
        if (action == ACTION_BRANCH && (automaton->sites[i].exits & LEFT_BY_NEXT))
            branch_to(walk, i + 1, board);
        for (uint32_t k = 0; !action_has_target(action) && k < automaton->jumps.count; k++) {
            const struct jump *jump = intern_entry(&automaton->jumps, k);
            if (jump->from == i)
                branch_to(walk, jump->to, board);
        }
        return;
    }
}

/* The program is a thread's own, for its lines. */
static void add_hazards(const struct automaton *automaton, const struct program *program, uint32_t start,
                        GPtrArray *findings)
{
    g_autoptr(GArray) changed = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) hazards = g_array_new(FALSE, FALSE, sizeof(struct hazard));
    struct hazard_walk walk = {automaton, g_new0(struct scoreboard *, program->statement_count), changed,
                               hazards};
    struct scoreboard board = {0};
    walk_from(&walk, start, &board);
    for (unsigned i = 0; i < changed->len; i++) {
        uint32_t first = g_array_index(changed, uint32_t, i);
        scoreboard_copy(&board, walk.boards[first]);
        walk_from(&walk, first, &board);
    }
    if (hazards->len)
        hazard_findings(program, &automaton->rules, hazards, NULL, NULL, findings);
    scoreboard_clear(&board);
    for (uint32_t i = 0; i < program->statement_count; i++)
        if (walk.boards[i]) {
            scoreboard_clear(walk.boards[i]);
            g_free(walk.boards[i]);
        }
    g_free(walk.boards);
}

GPtrArray *model_hazards(const struct model *model)
{
    GPtrArray *findings = findings_new();
    FOR_EACH_BIT(t, model_automata(model))
        if (!model->test->threads[t].is_host)
            add_hazards(model->automata[t], model->test->threads[t].program,
                        node_note(model->automata[t], model->starts[t])->statement, findings);
    if (model->is_kernel)
        policy_apply(model->test->policy, model->test->threads[0].program, findings);
    return findings;
}
