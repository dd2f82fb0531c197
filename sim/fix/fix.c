/* Mends in rounds: check, add what the findings ask for to the plan, make the text again. */
#include "sim/fix/fix.h"

#include "base/input_bytes.h"
#include "sim/findings/misplaced.h"
#include "sim/findings/rules.h"
#include "sim/fix/proof.h"

/* Each round mends everything that it sees, so few are needed. */
enum { ROUND_LIMIT = 40 };

struct fixer {
    const struct fix_request *request;
    struct problems *problems;
    struct plan plan;
    struct attempt attempt;
    GArray *reports; /* Of the attempt; NULL once the plan has moved on. */
    GArray *repairs; /* Of those reports, in terms of the original. */
    struct load_tracer tracer;
};

/* A wait of an early stage often does the work of a later one, and seldom the other way round. Any
 * instruction is a slot, so no-ops come last. */
enum stage { STAGE_DEMANDED, STAGE_REGISTERS, STAGE_ORDER, STAGE_PIPELINE, STAGE_SLOTS, STAGE_COUNT };

static enum stage stage_of(const struct repair *repair)
{
    const struct rule *rule = repair->rule;
    if (rule == &rule_precise_memory || rule == &rule_soft_fence)
        return STAGE_DEMANDED;
    if (rule == &rule_missing_wait || rule == &rule_disputed_order)
        return STAGE_REGISTERS;
    for (const struct rule *const *other = hazards_rules; *other; other++)
        if (rule == *other)
            return repair->code ? STAGE_SLOTS : STAGE_PIPELINE;
    return STAGE_ORDER;
}

/* The repair in terms of the original program. What concerns inserted code goes beside its original. */
static bool to_original(const struct fixer *fixer, struct repair *repair)
{
    const struct revision *revision = &fixer->attempt.revision;
    bool follows_original = revision->is_inserted[repair->statement] && repair->after;
    repair->cause = repair->cause < revision->after->statement_count ? revision->originals[repair->cause] : 0;
    repair->statement = revision->originals[repair->statement] - follows_original;
    return repair->statement < fixer->plan.program->statement_count;
}

/* Takes the repairs of the latest check that the user wants. */
static void gather_repairs(struct fixer *fixer)
{
    g_array_set_size(fixer->repairs, 0);
    for (unsigned i = 0; i < fixer->reports->len; i++) {
        const GArray *repairs = g_array_index(fixer->reports, struct function_report, i).repairs;
        for (unsigned k = 0; k < repairs->len; k++) {
            struct repair repair = g_array_index(repairs, struct repair, k);
            if (!policy_allows(fixer->request->policy, fixer->attempt.program, repair.rule,
                               repair.statement) &&
                to_original(fixer, &repair))
                g_array_append_val(fixer->repairs, repair);
        }
    }
}

/* Returns whether there is a use of a misplaced load that was not known. */
static bool spare_misplaced_loads(struct fixer *fixer)
{
    bool found = false;
    for (unsigned i = 0; i < fixer->repairs->len && !fixer->request->force_zero; i++) {
        const struct repair *repair = &g_array_index(fixer->repairs, struct repair, i);
        if (repair->rule == &rule_missing_wait &&
            load_overwritten_unread(&fixer->tracer, repair->cause, repair->statement) != NO_STATEMENT)
            found |= plan_spare(&fixer->plan, repair);
    }
    return found;
}

static bool add_stage(struct fixer *fixer, enum stage stage)
{
    bool changed = false;
    /* A subroutine is checked for each caller, and each may ask for the same slots. */
    g_autoptr(GHashTable) slotted = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < fixer->repairs->len; i++) {
        const struct repair *repair = &g_array_index(fixer->repairs, struct repair, i);
        if (stage_of(repair) != stage || (stage != STAGE_DEMANDED && plan_must_spare(&fixer->plan, repair)))
            continue;
        if (stage != STAGE_SLOTS)
            changed |= plan_add(&fixer->plan, repair, stage != STAGE_REGISTERS);
        else if (g_hash_table_add(slotted, GUINT_TO_POINTER(repair->statement)))
            changed |= plan_add_slots(&fixer->plan, repair);
    }
    return changed;
}

/* A use that is left as it is must not be taken as mended, or it would hide the later ones. If there are
 * `slack_functions`, only those are checked, and for slack too. */
static GArray *check_attempt(const struct fixer *fixer, GHashTable *slack_functions)
{
    const struct revision *revision = &fixer->attempt.revision;
    struct program view = *revision->after;
    g_autofree bool *tolerated = g_new0(bool, view.statement_count + 1);
    for (uint32_t i = 0; i < revision->before->statement_count; i++)
        tolerated[revision->own[i]] |= fixer->plan.is_tolerated[i];
    view.tolerated = tolerated;
    struct check_options options = {.precise_memory = fixer->request->precise_memory,
                                    .slack = slack_functions != NULL,
                                    .only = slack_functions,
                                    .repairs = true,
                                    .threads = g_get_num_processors()};
    return check_program(&view, &options);
}

/* With the stages before `end`. */
static bool mend(struct fixer *fixer, enum stage end)
{
    for (unsigned round = 0; round < ROUND_LIMIT; round++) {
        if (!fixer->reports) {
            if (!attempt_make(&fixer->attempt, &fixer->plan, fixer->request, fixer->problems))
                return false;
            fixer->reports = check_attempt(fixer, NULL);
            gather_repairs(fixer);
        }
        if (round + 1 == ROUND_LIMIT)
            break;
        bool changed = spare_misplaced_loads(fixer);
        for (enum stage stage = 0; stage < end && !changed; stage++)
            changed = add_stage(fixer, stage);
        if (!changed)
            break;
        g_clear_pointer(&fixer->reports, g_array_unref);
    }
    return true;
}

static GPtrArray *run_attempt(const struct fixer *fixer)
{
    const struct fix_request *request = fixer->request;
    return request->run(fix_read(request, fixer->attempt.text, fixer->problems), request->context);
}

/* Waits for registers are left to `check`, which takes every path and knows which loads to spare. */
static bool add_mend(struct fixer *fixer, const struct finding *finding)
{
    const struct mend_site *site = &finding->mend_site;
    const struct program *program = fixer->attempt.program;
    struct repair repair = {finding->rule, NO_STATEMENT, site->follows,
                            site->is_wait ? site->wait : wait_none(), site->is_wait ? NULL : finding->mend};
    for (uint32_t i = 0; site->line && i < program->statement_count; i++)
        if (program->statements[i].line == site->line && (site->follows || repair.statement == NO_STATEMENT))
            repair.statement = i;
    return repair.statement != NO_STATEMENT && finding->rule != &rule_missing_wait &&
           to_original(fixer, &repair) && !plan_must_spare(&fixer->plan, &repair) &&
           plan_add(&fixer->plan, &repair, true);
}

/* A run reports the first gap in a hand-off, so mending that may show the next. */
static bool mend_what_runs_show(struct fixer *fixer)
{
    for (unsigned round = 0; fixer->request->run && round < ROUND_LIMIT; round++) {
        g_autoptr(GPtrArray) findings = run_attempt(fixer);
        bool changed = false;
        for (unsigned i = 0; findings && i < findings->len; i++)
            changed |= add_mend(fixer, findings->pdata[i]);
        if (!changed)
            return findings != NULL;
        g_clear_pointer(&fixer->reports, g_array_unref);
        if (!mend(fixer, STAGE_SLOTS))
            return false;
    }
    return true;
}

static bool loosen(struct fixer *fixer, const struct repair *slack)
{
    const struct attempt *attempt = &fixer->attempt;
    uint32_t original = attempt->revision.originals[slack->statement];
    if (slack->rule != &rule_slack || !attempt->revision.is_inserted[slack->statement] ||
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

static GHashTable *functions_with_insertions(const struct fixer *fixer)
{
    GHashTable *functions = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < fixer->reports->len; i++) {
        const struct function_report *report = &g_array_index(fixer->reports, struct function_report, i);
        if (memchr(&fixer->attempt.revision.is_inserted[report->function->first], true, report->instructions))
            g_hash_table_add(functions, (void *)report->function);
    }
    return functions;
}

/* A wait that was added later, or further up a loop, may have made one of ours needless. */
static void prune(struct fixer *fixer)
{
    g_autoptr(GHashTable) functions = functions_with_insertions(fixer);
    g_autoptr(GArray) reports = check_attempt(fixer, functions);
    bool changed = false;
    for (unsigned i = 0; i < reports->len; i++) {
        const GArray *repairs = g_array_index(reports, struct function_report, i).repairs;
        for (unsigned k = 0; k < repairs->len; k++)
            changed |= loosen(fixer, &g_array_index(repairs, struct repair, k));
    }
    if (changed)
        g_clear_pointer(&fixer->reports, g_array_unref);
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
            opcode->stem != STEM_DELAY_ALU && !statement_may_be_data(program, i))
            plan_add(plan, &repair, true);
    }
}

static bool finish(struct fixer *fixer, struct fix_result *result)
{
    struct attempt *attempt = &fixer->attempt;
    bool is_assembled = true;
    if (attempt->edits.changes->len &&
        !attempt_prove(attempt, fixer->request, &is_assembled, fixer->problems))
        return false;
    *result = (struct fix_result){text_encode_like(attempt->text, fixer->request->bytes),
                                  edits_diff(&attempt->edits, fixer->request->bytes),
                                  verdicts_new(),
                                  fixer->request->run ? run_attempt(fixer) : NULL,
                                  attempt->edits.inserted,
                                  attempt->edits.rewritten,
                                  is_assembled};
    verdicts_add(result->remaining, attempt->program, fixer->reports, fixer->request->policy,
                 fixer->problems);
    return true;
}

/* A fault between a misplaced load and its use would be taken as mended, and that would hide the use. */
static void watch_misplaced_loads(struct fixer *fixer)
{
    for (uint32_t load = 0; load < fixer->plan.program->statement_count; load++) {
        uint32_t use = load_close_use_if_misplaced(&fixer->tracer, load);
        for (uint32_t i = load + 1; use != NO_STATEMENT && i < use; i++)
            fixer->plan.is_tolerated[i] = true;
    }
}

static bool mend_all(struct fixer *fixer)
{
    watch_misplaced_loads(fixer);
    if (!mend(fixer, STAGE_SLOTS) || !mend_what_runs_show(fixer))
        return false;
    if (fixer->attempt.edits.inserted && !fixer->request->force_zero)
        prune(fixer);
    return mend(fixer, STAGE_COUNT);
}

/* Source code is read by compiling it, and must not be overwritten with the outcome. */
static bool is_own_text(const struct program *program, GBytes *text)
{
    return program->is_editable &&
           g_bytes_equal(g_array_index(program->sources, struct source, 0).text, text);
}

bool fix_assembly(const struct fix_request *request, struct fix_result *result, struct problems *problems)
{
    g_autoptr(GBytes) text = text_decode(request->bytes);
    struct program *program = text ? fix_read(request, text, problems) : NULL;
    if (!text || (program && !is_own_text(program, text)))
        problems_add(problems, request->path,
                     "fix changes only assembly text; if this is compiled code or a listing, fix its source, "
                     "and if it is source, compile it with -S");
    if (!program || problems->count) {
        program_free(program);
        return false;
    }
    g_autoptr(GArray) repairs = g_array_new(FALSE, FALSE, sizeof(struct repair));
    struct fixer fixer = {request, problems, .repairs = repairs, .tracer = {program}};
    plan_init(&fixer.plan, program);
    if (request->force_zero)
        plan_full_waits(&fixer.plan);
    bool is_fixed = mend_all(&fixer) && finish(&fixer, result);
    load_tracer_clear(&fixer.tracer);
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
    g_clear_pointer(&result->run_findings, g_ptr_array_unref);
}
