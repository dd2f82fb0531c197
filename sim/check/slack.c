/* The claims that a wait retires are prolonged past it, to see which of them anything runs into. */
#include "sim/check/slack.h"

#include "sim/check/flow/search.h"
#include "sim/findings/advice.h"

/* A prolonged claim's `statement` is this plus the age that it had at the wait. */
#define PROLONGED (NO_STATEMENT - 256)

struct slack {
    struct inspection *inspection;
    GTree *before_wait; /* struct scoreboard, by statement */
    bool writes_flags;
};

/* One counter of one wait. */
struct slack_trial {
    struct slack *slack;
    uint32_t wait;
    enum counter counter;
    unsigned needed; /* The weakest count that would do, or WAIT_NONE. */
    bool may_order_memory;
    GArray *hazards;
};

/* Returns whether that changed the board that is kept for the statement. */
static bool join_into(GTree *boards, uint32_t statement, const struct scoreboard *board)
{
    struct scoreboard *known = g_tree_lookup(boards, GUINT_TO_POINTER(statement));
    if (known)
        return scoreboard_join(known, board);
    g_tree_insert(boards, GUINT_TO_POINTER(statement), known = g_new0(struct scoreboard, 1));
    scoreboard_copy(known, board);
    return true;
}

struct slack *slack_new(struct inspection *inspection)
{
    struct slack *slack = g_new(struct slack, 1);
    *slack = (struct slack){inspection, statement_tree_new(scoreboard_free)};
    for (uint32_t i = inspection->function->first; i < inspection->function->end; i++)
        slack->writes_flags |= (effects_for(inspection, instruction_at(inspection, i))->tag & TAG_FLAG) != 0;
    return slack;
}

void slack_observe(struct slack *slack, const struct scoreboard *board, uint32_t statement)
{
    join_into(slack->before_wait, statement, board);
}

static bool is_prolonged(uint32_t statement)
{
    return statement >= PROLONGED && statement != NO_STATEMENT;
}

static bool is_ordinary(const struct claim *claim, G_GNUC_UNUSED const void *context)
{
    return !is_prolonged(claim->statement);
}

/* The operations that some rule may need complete at this instruction. It errs on the side of "needed". */
static unsigned operations_needed_at(const struct slack_trial *trial, const struct instruction *instruction,
                                     unsigned tag)
{
    enum action action = instruction->opcode->action;
    if (action == ACTION_SOFT_FENCE)
        return UINT_MAX;
    if (action == ACTION_BARRIER || action == ACTION_BARRIER_SIGNAL)
        return OPERATION_BIT(LDS_READ) | OPERATION_BIT(LDS_WRITE) | OPERATION_BIT(FLAT_WRITE) |
               OPERATION_BIT(COPY_TO_LDS) | (trial->slack->writes_flags ? OPERATION_BIT(GLOBAL_WRITE) : 0);
    if (action == ACTION_MESSAGE)
        return OPERATION_BIT(SCRATCH_WRITE);
    if (instruction->opcode->unit == UNIT_DS)
        return OPERATION_BIT(COPY_TO_LDS) | OPERATION_BIT(COPY_FROM_LDS);
    return tag & TAG_FLAG ? OPERATION_BIT(WRITE_BACK) : 0;
}

static void observe_order(struct slack_trial *trial, const struct scoreboard *board,
                          const struct instruction *instruction, unsigned tag)
{
    enum action action = instruction->opcode->action;
    unsigned needed = operations_needed_at(trial, instruction, tag);
    /* Any later access may be what a wait for an earlier one keeps in order, if either synchronises. */
    bool synchronises = (tag & (TAG_FLAG | TAG_POLL)) || action == ACTION_ATOMIC ||
                        instruction_scope(instruction) != SCOPE_CU ||
                        (action >= ACTION_INVALIDATE && action <= ACTION_BARRIER_WAIT &&
                         action != ACTION_WAIT && action != ACTION_MESSAGE) ||
                        action >= ACTION_CALL;
    for (uint32_t i = 0; i < board->count; i++) {
        const struct claim *claim = &board->claims[i];
        if (claim->count || !is_prolonged(claim->statement))
            continue;
        if (claim_marks(claim, needed) || (action == ACTION_INVALIDATE && (claim->reg & TAG_POLL)))
            trial->needed = MIN(trial->needed, claim->statement - PROLONGED);
        bool is_access = tag_operation(claim->reg) != OPERATION_OTHER;
        bool claim_synchronises =
            (claim->reg & (TAG_FLAG | TAG_POLL)) || tag_operation(claim->reg) >= OPERATION_WRITE_BACK;
        bool writes_after_write = claim_marks(claim, OPERATION_BIT(GLOBAL_WRITE) | OPERATION_BIT(LDS_WRITE) |
                                                         OPERATION_BIT(FLAT_WRITE)) &&
                                  action_accesses_memory(action);
        trial->may_order_memory |=
            is_access && ((synchronises && action != ACTION_END) || claim_synchronises || writes_after_write);
    }
}

static void walk(struct slack_trial *trial, struct scoreboard *board, uint32_t first, uint32_t end)
{
    struct inspection *inspection = trial->slack->inspection;
    for (uint32_t i = first; i < end && board->count && inspection_spend(inspection, 1); i++) {
        const struct instruction *instruction = instruction_at(inspection, i);
        struct effects effects = *effects_for(inspection, instruction);
        if (i == trial->wait)
            effects.wait.count[trial->counter] = WAIT_NONE;
        observe_order(trial, board, instruction, effects.tag);
        scoreboard_step(board, &inspection->rules, i, instruction, &effects, trial->hazards);
        claims_drop_if(board, is_ordinary, NULL);
    }
}

/* A call by LLVM's convention waits for itself; a return leaves that to the function. */
static void leave_block(struct slack_trial *trial, struct scoreboard *board, uint32_t index,
                        const GArray *next)
{
    struct inspection *inspection = trial->slack->inspection;
    enum action action = block_exit(inspection->blocks, index)->opcode->action;
    uint32_t last = inspection->blocks->all[index].end - 1;
    if (action == ACTION_INDIRECT_JUMP && !next &&
        block_exit(inspection->blocks, index)->operands[0].reg == REG_RETURN_ADDRESS)
        scoreboard_return(board, &inspection->rules, last, trial->hazards);
    if (action_is_call(action) && next && next->len == 1 && g_array_index(next, uint32_t, 0) == index + 1)
        claims_drop_streams(board, ~STREAMS_KEPT_BY_CALLS);
}

static void follow_prolonged(struct slack_trial *trial, struct scoreboard *board)
{
    struct inspection *inspection = trial->slack->inspection;
    g_autoptr(GTree) boards = statement_tree_new(scoreboard_free);
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_vals(queue, &(uint32_t){block_of(inspection->blocks, trial->wait)}, 1);
    for (unsigned head = 0; head < queue->len && inspection->budget > 0; head++) {
        uint32_t index = g_array_index(queue, uint32_t, head);
        const struct block *block = &inspection->blocks->all[index];
        if (head)
            scoreboard_copy(board, g_tree_lookup(boards, GUINT_TO_POINTER(block->first)));
        walk(trial, board, head ? block->first : trial->wait, block->end);
        const GArray *next = board->count ? blocks_after(inspection, index) : NULL;
        leave_block(trial, board, index, next);
        for (unsigned i = 0; next && i < next->len; i++)
            if (join_into(boards, inspection->blocks->all[g_array_index(next, uint32_t, i)].first, board))
                g_array_append_val(queue, g_array_index(next, uint32_t, i));
    }
    for (unsigned i = 0; i < trial->hazards->len; i++) {
        uint32_t cause = g_array_index(trial->hazards, struct hazard, i).cause;
        trial->needed = is_prolonged(cause) ? MIN(trial->needed, cause - PROLONGED) : trial->needed;
    }
}

static void run_trial(struct slack_trial *trial, const struct scoreboard *before, unsigned count)
{
    const struct counter_rules *rules = &trial->slack->inspection->rules;
    struct scoreboard board = {0};
    scoreboard_copy(&board, before);
    board.judge = NULL;
    for (uint32_t i = 0; i < board.count; i++) {
        struct claim *claim = &board.claims[i];
        bool waits_on_it = rules->streams[claim->stream].counter == trial->counter;
        bool waits_on_completion = claim->done_stream != STREAM_COUNT &&
                                   rules->streams[claim->done_stream].counter == trial->counter;
        unsigned age = waits_on_it ? claim->age : claim->done_age;
        if ((waits_on_it || waits_on_completion) && age >= count)
            claim->statement = PROLONGED + age;
    }
    claims_drop_if(&board, is_ordinary, NULL);
    follow_prolonged(trial, &board);
    scoreboard_clear(&board);
}

static void judge_wait(struct slack *slack, uint32_t statement, const struct scoreboard *before)
{
    struct inspection *inspection = slack->inspection;
    const struct target *target = inspection->program->target;
    const struct instruction *instruction = instruction_at(inspection, statement);
    struct wait given = effects_for(inspection, instruction)->wait, enough = given;
    bool may_order_memory = false;
    g_autoptr(GArray) hazards = g_array_new(FALSE, FALSE, sizeof(struct hazard));
    for (enum counter counter = 0; counter < COUNTER_VA_VDST; counter++) {
        if (given.count[counter] == WAIT_NONE)
            continue;
        struct slack_trial trial = {slack,     statement, counter,
                                    WAIT_NONE, false,     g_array_set_size(hazards, 0)};
        run_trial(&trial, before, given.count[counter]);
        enough.count[counter] = trial.needed;
        may_order_memory |= trial.may_order_memory && trial.needed != given.count[counter];
    }
    if (memcmp(&given, &enough, sizeof given) == 0 || inspection->budget <= 0)
        return;
    g_auto(GStrv) lines = wait_instructions(target, &enough);
    g_autofree char *quoted = quote_instructions(lines);
    g_autofree char *verdict =
        *lines ? g_strdup_printf("is stronger than any register or rule needs; %s would do", quoted)
               : g_strdup("is not needed by any register or rule");
    inspection_report(inspection, &rule_slack, statement, NULL, "%s %s%s", instruction->opcode->name, verdict,
                      may_order_memory ? ", but it may be there for memory order" : "");
    inspection_add_repair(inspection, (struct repair){&rule_slack, statement, .wait = enough});
}

void slack_finish(struct slack *slack)
{
    for (GTreeNode *wait = g_tree_node_first(slack->before_wait); wait; wait = g_tree_node_next(wait))
        judge_wait(slack, GPOINTER_TO_UINT(g_tree_node_key(wait)), g_tree_node_value(wait));
    g_tree_unref(slack->before_wait);
    g_free(slack);
}
