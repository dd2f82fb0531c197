/* The code "at" a fence is the unbroken run of waits and cache operations that it stands in. */
#include "sim/check/order/fences.h"

#include "isa/classify.h"
#include "sim/findings/advice.h"
#include "sim/lower/lower.h"
#include "sim/memory_system.h"

/* A run is looked at this far each way from a fence, so that the work stays in proportion. */
enum { REACH = 24 };

struct fence_run {
    uint32_t first, end;
};

static bool belongs_to_run(const struct inspection *inspection, uint32_t statement)
{
    enum action action = instruction_at(inspection, statement)->opcode->action;
    return action == ACTION_SOFT_FENCE || (action >= ACTION_INVALIDATE && action <= ACTION_WAIT);
}

/* A fence needs only what is outstanding: accesses to the spaces that it names, and its own cache operations.
 */
static bool is_awaited(const struct inspection *inspection, const struct sequence_step *step,
                       const struct claim *claim, bool follows_invalidate)
{
    enum operation_kind operation = tag_operation(claim->reg);
    if (claim->count || (operation == OPERATION_INVALIDATE && !follows_invalidate))
        return false;
    if (operation == OPERATION_COPY_TO_LDS && step->awaits_lds_copies)
        return true;
    /* What a caller or callee left is not known to be harmless. Scalar loads and private memory are. */
    bool is_foreign = claim->statement == NO_STATEMENT ||
                      action_transfers_control(instruction_at(inspection, claim->statement)->opcode->action);
    return (step->counters >> inspection->rules.streams[claim->stream].counter & 1) &&
           (is_foreign || (operation != OPERATION_OTHER && operation != OPERATION_SCRATCH_WRITE));
}

static struct wait outstanding(const struct inspection *inspection, const struct scoreboard *board,
                               const struct sequence *sequence, unsigned index)
{
    bool follows_invalidate = index > 0 && sequence->steps[index - 1].kind == SEQUENCE_INVALIDATE;
    struct wait wait = wait_none();
    for (uint32_t i = 0; i < board->count; i++)
        if (is_awaited(inspection, &sequence->steps[index], &board->claims[i], follows_invalidate))
            claim_mend(&board->claims[i], &inspection->rules, &wait);
    return wait;
}

static bool performs(const struct inspection *inspection, const struct instruction *instruction,
                     const struct sequence_step *step)
{
    if (step->kind == SEQUENCE_WAIT)
        return false;
    const struct memory_system *system = memory_system_of(inspection->program->target);
    struct opcode opcode = opcode_classify(step->mnemonic);
    /* With no modifiers, this has the levels that the mnemonic alone names. */
    struct cache_effect wanted = cache_effect_of(system, &(struct instruction){&opcode}, MEMORY_FINE);
    struct cache_effect done = cache_effect_of(system, instruction, MEMORY_FINE);
    enum action action = instruction->opcode->action;
    return (action == opcode.action || action == ACTION_WRITE_BACK_INVALIDATE) &&
           instruction->opcode->unit == opcode.unit && done.scope >= step->scope &&
           !(wanted.invalidates & ~done.invalidates);
}

/* Takes the board through the run, and returns how many of the steps that achieved. */
static unsigned steps_achieved(struct inspection *inspection, struct scoreboard *board, struct fence_run run,
                               const struct sequence *sequence)
{
    unsigned done = 0;
    for (uint32_t i = run.first;; i++) {
        if (done < sequence->count && sequence->steps[done].kind == SEQUENCE_WAIT) {
            struct wait left = outstanding(inspection, board, sequence, done);
            done += wait_counters(&left) == 0;
        }
        if (i == run.end)
            return done;
        const struct instruction *instruction = instruction_at(inspection, i);
        done += done < sequence->count && performs(inspection, instruction, &sequence->steps[done]);
        scoreboard_step(board, &inspection->rules, i, instruction, effects_for(inspection, instruction),
                        NULL);
    }
}

static void append_lines(GString *code, const char *lines)
{
    g_string_append_printf(code, "%s%s", code->len && *lines ? "\n" : "", lines);
}

static char *missing_code(const struct inspection *inspection, struct scoreboard *board,
                          const struct sequence *sequence, unsigned first)
{
    const struct target *target = inspection->program->target;
    GString *code = g_string_new(NULL);
    for (unsigned i = first; i < sequence->count; i++) {
        if (sequence->steps[i].kind != SEQUENCE_WAIT) {
            append_lines(code, sequence->steps[i].text);
            continue;
        }
        struct wait wait = outstanding(inspection, board, sequence, i);
        /* A cache operation that was just added is outstanding too. */
        if (i > first) {
            bool is_on_stores =
                sequence->steps[i - 1].kind == SEQUENCE_WRITE_BACK && counter_limit(target, COUNTER_STORE);
            wait_tighten(&wait, is_on_stores ? COUNTER_STORE : COUNTER_LOAD, 0);
        }
        scoreboard_wait(board, &inspection->rules, &wait);
        g_autofree char *lines = wait_code(target, &wait);
        append_lines(code, lines);
    }
    return g_string_free(code, FALSE);
}

/* Returns whether it falls short. */
static bool judge_fence(struct inspection *inspection, const struct scoreboard *before, struct fence_run run,
                        uint32_t statement)
{
    struct lowering lowering = lowering_for(inspection->program->target, inspection->function);
    struct fence fence = fence_of(instruction_at(inspection, statement));
    struct sequence sequence = lower_fence(&lowering, fence);
    struct scoreboard board = {0};
    scoreboard_copy(&board, before);
    unsigned done = steps_achieved(inspection, &board, run, &sequence);
    g_autofree char *code = missing_code(inspection, &board, &sequence, done);
    scoreboard_clear(&board);
    if (done == sequence.count)
        return false;

    static const char *const lacks[] = {
        [SEQUENCE_WAIT] = "earlier accesses may still be in flight",
        [SEQUENCE_WRITE_BACK] = "nothing writes the cache back",
        [SEQUENCE_INVALIDATE] = "nothing invalidates the cache once the earlier accesses are complete"};
    g_autoptr(GString) name = g_string_new(NULL);
    fence_format(fence, name);
    struct finding *finding = inspection_report(inspection, &rule_soft_fence, statement, NULL,
                                                "the code here does not achieve the fence `%s`: %s",
                                                name->str, lacks[sequence.steps[done].kind]);
    if (finding) {
        finding_suggest(finding, inspection->program, run.end - 1, "after", code);
        inspection_add_repair(inspection, (struct repair){&rule_soft_fence, run.end - 1, true, wait_none(),
                                                          g_steal_pointer(&code)});
    }
    return true;
}

static struct fence_run run_around(const struct inspection *inspection, uint32_t fence, uint32_t block_first)
{
    struct fence_run run = {fence, fence + 1};
    while (run.first > block_first && fence - run.first < REACH && belongs_to_run(inspection, run.first - 1))
        run.first--;
    while (run.end < inspection->program->statement_count && run.end - fence < REACH &&
           belongs_to_run(inspection, run.end))
        run.end++;
    return run;
}

/* Judges the fences whose runs start here. What mends one may mend the next, so it stops at the first
 * finding. */
void fences_observe(struct inspection *inspection, const struct scoreboard *board, uint32_t statement)
{
    const struct block *block = &inspection->blocks->all[block_of(inspection->blocks, statement)];
    for (uint32_t i = statement; i < block->end && i - statement <= REACH && belongs_to_run(inspection, i);
         i++) {
        if (instruction_at(inspection, i)->opcode->action != ACTION_SOFT_FENCE)
            continue;
        struct fence_run run = run_around(inspection, i, block->first);
        if (run.first == statement && judge_fence(inspection, board, run, i))
            return;
    }
}
