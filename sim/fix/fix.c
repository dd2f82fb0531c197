/* Mends in rounds: check, add what the findings ask for to the plan, make the text again. */
#include "sim/fix/fix.h"

#include "sim/findings/rules.h"
#include "sim/fix/attempt.h"

/* Each round mends everything that it sees, so few are needed. */
enum { ROUND_LIMIT = 40 };

struct fixer {
    const struct fix_request *request;
    struct problems *problems;
    struct plan plan;
    struct attempt attempt;
    GArray *reports; /* Of the attempt. */
};

/* A wait of an early stage often does the work of a later one, and seldom the other way round. */
enum stage { STAGE_DEMANDED, STAGE_REGISTERS, STAGE_ORDER, STAGE_PIPELINE, STAGE_COUNT };

static enum stage stage_of(const struct rule *rule)
{
    if (rule == &rule_precise_memory || rule == &rule_soft_fence)
        return STAGE_DEMANDED;
    if (rule == &rule_missing_wait || rule == &rule_disputed_order)
        return STAGE_REGISTERS;
    bool is_pipeline =
        rule == &rule_sgpr_hazard || rule == &rule_vmem_scalar_write || rule == &rule_pipeline_hazard;
    return is_pipeline ? STAGE_PIPELINE : STAGE_ORDER;
}

/* The repair in terms of the original program. What concerns inserted code goes beside its original. */
static bool to_original(const struct fixer *fixer, struct repair *repair)
{
    const struct attempt *attempt = &fixer->attempt;
    bool follows_original = attempt->is_inserted[repair->statement] && repair->after;
    repair->cause = repair->cause < attempt->program->statement_count ? attempt->originals[repair->cause] : 0;
    repair->statement = attempt->originals[repair->statement] - follows_original;
    return repair->statement < fixer->plan.program->statement_count;
}

static bool add_stage(struct fixer *fixer, enum stage stage)
{
    const GArray *reports = fixer->reports;
    bool changed = false;
    for (unsigned i = 0; i < reports->len; i++) {
        const GArray *repairs = g_array_index(reports, struct function_report, i).repairs;
        for (unsigned k = 0; k < repairs->len; k++) {
            struct repair repair = g_array_index(repairs, struct repair, k);
            if (stage_of(repair.rule) == stage &&
                !policy_allows(fixer->request->policy, fixer->attempt.program, repair.rule,
                               repair.statement) &&
                to_original(fixer, &repair))
                changed |= plan_add(&fixer->plan, &repair, stage != STAGE_REGISTERS);
        }
    }
    return changed;
}

static GArray *check_attempt(const struct fixer *fixer, bool slack)
{
    struct check_options options = {.precise_memory = fixer->request->precise_memory,
                                    .slack = slack,
                                    .repairs = true,
                                    .threads = g_get_num_processors()};
    return check_program(fixer->attempt.program, &options);
}

static bool mend(struct fixer *fixer)
{
    for (unsigned round = 0; round < ROUND_LIMIT; round++) {
        if (!attempt_make(&fixer->attempt, &fixer->plan, fixer->request, fixer->problems))
            return false;
        g_clear_pointer(&fixer->reports, g_array_unref);
        fixer->reports = check_attempt(fixer, false);
        enum stage stage = 0;
        while (stage < STAGE_COUNT && !add_stage(fixer, stage))
            stage++;
        if (stage == STAGE_COUNT)
            break;
    }
    return true;
}

static bool loosen(struct fixer *fixer, const struct repair *slack)
{
    const struct attempt *attempt = &fixer->attempt;
    uint32_t original = attempt->originals[slack->statement];
    if (slack->rule != &rule_slack || !attempt->is_inserted[slack->statement] ||
        original == fixer->plan.program->statement_count || !fixer->plan.entries[original])
        return false;
    struct addition *addition = &fixer->plan.entries[original]->before;
    struct wait given =
        wait_decode(attempt->program->target, attempt->program->statements[slack->statement].instruction);
    bool changed = false;
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        if (given.count[counter] < slack->wait.count[counter] &&
            addition->wait.count[counter] == given.count[counter] && !(addition->locked >> counter & 1)) {
            addition->wait.count[counter] = slack->wait.count[counter];
            changed = true;
        }
    return changed;
}

/* A wait that was added later, or further up a loop, may have made one of ours needless. */
static bool prune(struct fixer *fixer)
{
    g_autoptr(GArray) reports = check_attempt(fixer, true);
    bool changed = false;
    for (unsigned i = 0; i < reports->len; i++) {
        const GArray *repairs = g_array_index(reports, struct function_report, i).repairs;
        for (unsigned k = 0; k < repairs->len; k++)
            changed |= loosen(fixer, &g_array_index(repairs, struct repair, k));
    }
    return changed;
}

static void plan_full_waits(struct plan *plan)
{
    const struct program *program = plan->program;
    struct repair repair = {.wait = wait_none()};
    for (unsigned counter = 0; counter < COUNTER_VA_VDST; counter++)
        if (counter_limit(program->target, counter))
            wait_tighten(&repair.wait, counter, 0);
    for (uint32_t i = 0; i < program->statement_count; i++) {
        const struct opcode *opcode = program->statements[i].instruction->opcode;
        repair.statement = i;
        /* As if it waited for the instruction just before, so that it is not moved out of a clause. */
        repair.cause = i - 1;
        if (opcode->action != ACTION_WAIT && opcode->unit != UNIT_NONE && opcode->stem != STEM_CODE_END &&
            opcode->stem != STEM_DELAY_ALU)
            plan_add(plan, &repair, true);
    }
}

static void finish(struct fixer *fixer, struct fix_result *result)
{
    struct attempt *attempt = &fixer->attempt;
    *result = (struct fix_result){text_encode_like(attempt->text, fixer->request->bytes),
                                  edits_diff(&attempt->edits), verdicts_new(), attempt->edits.inserted,
                                  attempt->edits.rewritten};
    verdicts_add(result->remaining, attempt->program, fixer->reports, fixer->request->policy,
                 fixer->problems);
}

bool fix_assembly(const struct fix_request *request, struct fix_result *result, struct problems *problems)
{
    g_autoptr(GBytes) text = text_decode(request->bytes);
    struct program *program = text ? fix_read(request, text, problems) : NULL;
    if (!text || (program && !program->is_editable))
        problems_add(problems, request->path,
                     "fix changes only assembly text; if this is compiled code or a listing, fix its source");
    if (!program || problems->count) {
        program_free(program);
        return false;
    }
    struct fixer fixer = {request, problems};
    plan_init(&fixer.plan, program);
    if (request->force_zero)
        plan_full_waits(&fixer.plan);
    bool is_fixed = mend(&fixer) &&
                    (!fixer.attempt.edits.inserted || request->force_zero || !prune(&fixer) || mend(&fixer));
    if (is_fixed)
        finish(&fixer, result);
    g_clear_pointer(&fixer.reports, g_array_unref);
    attempt_clear(&fixer.attempt);
    plan_clear(&fixer.plan);
    program_free(program);
    return is_fixed;
}

void fix_result_clear(struct fix_result *result)
{
    g_bytes_unref(result->bytes);
    g_string_free(result->diff, TRUE);
    g_array_unref(result->remaining);
}
