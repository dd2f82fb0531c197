#include "sim/check/check.h"

#include "base/threads.h"
#include "isa/selection.h"
#include "sim/check/flow/routine.h"
#include "sim/check/footprints.h"
#include "sim/check/passes.h"
#include "sim/check/paths/jumps.h"
#include "sim/check/paths/paths.h"
#include "sim/findings/rules.h"

/* Real code comes to rest after a few visits to each statement. */
enum {
    BASE_BUDGET = 30000000,
    BUDGET_PER_STATEMENT = 300,
    BASE_PATH_EFFORT = 200000,
    GREAT_PATIENCE = 8, /* Where the verdict hangs on it. */
    STATEMENTS_PER_THREAD = 20000,
    MOST_CUTS = 64,
};

static void (*const passes[])(struct inspection *inspection) = {
    check_counters,
    check_precise_memory,
    check_polling_loops,
    check_hazards,
};

struct check_job {
    const struct blocks *blocks;
    const struct check_options *options;
    GArray *reports;
    GArray **wanted; /* By report: the uint32_t statements that must start blocks before it can be made. NULL
                        once it is. */
    bool is_last_try;
    int next; /* The report that a thread should take next. */
    int calls_unknown;
};

/* Effects depend on two bits of the descriptor, which nearly always agree across a program. */
static void prepare_workspace(struct workspace *workspace, const struct program *program,
                              const struct counter_rules *rules)
{
    unsigned variant = 1 + rules->flat_is_global + 2 * rules->vmem_in_order;
    if (workspace->effects_variant == variant)
        return;
    g_free(workspace->effects);
    workspace->effects = g_new0(const struct effects *, program->instruction_count);
    workspace->effects_variant = variant;
}

static void inspect(struct check_job *job, struct workspace *workspace, unsigned index, unsigned patience)
{
    struct function_report *report = &g_array_index(job->reports, struct function_report, index);
    const struct function *function = report->function;
    int64_t size = function->end - function->first;
    g_autoptr(GHashTable) reported = pair_table_new(NULL);
    struct inspection inspection = {
        .program = job->blocks->program,
        .blocks = job->blocks,
        .function = function,
        .options = job->options,
        .workspace = workspace,
        .report = report,
        .budget = BASE_BUDGET + BUDGET_PER_STATEMENT * size,
        .path_effort = job->options->path_effort ? job->options->path_effort
                                                 : (int64_t)BASE_PATH_EFFORT * patience + 4 * size,
        .patience = patience,
        .reported = reported,
    };
    counter_rules_init(&inspection.rules, inspection.program, function);
    prepare_workspace(workspace, inspection.program, &inspection.rules);
    footprints_prepare(&inspection);
    if (jumps_follow(&inspection, job->is_last_try ? NULL : job->wanted[index])) {
        g_clear_pointer(&job->wanted[index], g_array_unref);
        struct footprint whole = function_footprint(&inspection);
        inspection.whole = &whole;
        for (size_t i = 0; i < G_N_ELEMENTS(passes); i++)
            passes[i](&inspection);
    } else {
        g_ptr_array_set_size(report->findings, 0);
    }
    paths_free(&inspection);
    routines_free(&inspection);
    if (inspection.calls_unknown)
        g_atomic_int_set(&job->calls_unknown, true);
}

/* Whether it has errors, and none whose path is known to be one that can be taken. */
static bool fails_only_by_a_limit(const GPtrArray *findings)
{
    bool has_error = false;
    for (unsigned i = 0; i < findings->len; i++) {
        const struct finding *finding = findings->pdata[i];
        if (finding->severity == SEVERITY_ERROR && !finding->is_unproven)
            return false;
        has_error |= finding->severity == SEVERITY_ERROR;
    }
    return has_error;
}

static void make_errors_undecided(GPtrArray *findings)
{
    for (unsigned i = 0; i < findings->len; i++) {
        struct finding *finding = findings->pdata[i];
        if (finding->severity != SEVERITY_ERROR)
            continue;
        g_autofree char *message = finding->message;
        finding->message = g_strconcat("undecided: it may be that ", message, NULL);
        finding->rule = &rule_undecided;
        finding->severity = rule_undecided.severity;
    }
}

static void check_function(struct check_job *job, struct workspace *workspace, unsigned index)
{
    struct function_report *report = &g_array_index(job->reports, struct function_report, index);
    const struct function *function = report->function;
    inspect(job, workspace, index, 1);
    if (fails_only_by_a_limit(report->findings)) {
        g_ptr_array_set_size(report->findings, 0);
        g_array_set_size(report->repairs, 0);
        job->wanted[index] = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        inspect(job, workspace, index, GREAT_PATIENCE);
    }
    /* A wait that may be needless does no harm, so a repair is made all the same. */
    if (!job->options->repairs && fails_only_by_a_limit(report->findings))
        make_errors_undecided(report->findings);
    if (job->options->functions_done)
        g_atomic_int_inc(job->options->functions_done);

    findings_sort(report->findings);
    /* A finding in a subroutine belongs to the function that called it. */
    for (unsigned i = 0; i < report->findings->len; i++) {
        struct finding *finding = report->findings->pdata[i];
        if (finding->place.statement < function->first || finding->place.statement >= function->end) {
            g_free(finding->kernel);
            finding->kernel = text_printable(span_of(function->title));
        }
    }
}

static void *work(void *argument)
{
    struct check_job *job = argument;
    struct workspace workspace = {.marks = g_new0(uint32_t, job->blocks->count)};
    for (unsigned index; (index = g_atomic_int_add(&job->next, 1)) < job->reports->len;)
        if (job->wanted[index])
            check_function(job, &workspace, index);
    g_clear_pointer(&workspace.metadata[false], g_hash_table_unref);
    g_clear_pointer(&workspace.metadata[true], g_hash_table_unref);
    g_free(workspace.marks);
    g_free(workspace.effects);
    arena_clear(&workspace.arena);
    return NULL;
}

static void repair_clear(void *repair)
{
    g_free(((struct repair *)repair)->code);
}

static void report_clear(void *element)
{
    struct function_report *report = element;
    g_ptr_array_unref(report->findings);
    g_array_unref(report->repairs);
}

static GArray *reports_for(const struct blocks *blocks, const struct check_options *options)
{
    GArray *reports = g_array_new(FALSE, FALSE, sizeof(struct function_report));
    g_array_set_clear_func(reports, report_clear);
    for (unsigned i = 0; i < blocks->program->functions->len; i++) {
        const struct function *function = program_function(blocks->program, i);
        if (blocks->is_subroutine[i] ||
            !function_is_selected(function, options->kernels, options->excluded) ||
            (options->only && !g_hash_table_contains(options->only, function)))
            continue;
        struct function_report report = {function, 0, findings_new(),
                                         g_array_new(FALSE, FALSE, sizeof(struct repair))};
        g_array_set_clear_func(report.repairs, repair_clear);
        report.instructions = function->end - function->first;
        for (unsigned k = i + 1; k < blocks->program->functions->len && blocks->is_subroutine[k]; k++)
            report.instructions = program_function(blocks->program, k)->end - function->first;
        g_array_append_val(reports, report);
    }
    return reports;
}

static void run_job(struct check_job *job)
{
    unsigned threads = MIN(MIN(job->options->threads, job->reports->len),
                           job->blocks->program->statement_count / STATEMENTS_PER_THREAD);
    job->next = 0;
    threads_run(threads, work, job);
}

/* Whether any function wants more of them. */
static bool gather_leaders(const struct check_job *job, GArray *leaders)
{
    unsigned before = leaders->len;
    for (unsigned i = 0; i < job->reports->len; i++)
        if (job->wanted[i]) {
            g_array_append_vals(leaders, job->wanted[i]->data, job->wanted[i]->len);
            g_array_set_size(job->wanted[i], 0);
        }
    return leaders->len > before;
}

/* A computed jump may go into the middle of a block. Such functions wait until the blocks have been cut
 * again. */
static struct check_job check_functions(struct blocks **blocks, GArray *leaders,
                                        const struct check_options *options)
{
    struct check_job job = {*blocks, options, reports_for(*blocks, options)};
    g_autofree GArray **wanted = job.wanted = g_new(GArray *, job.reports->len);
    for (unsigned i = 0; i < job.reports->len; i++)
        wanted[i] = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    run_job(&job);
    for (unsigned tries = 1; gather_leaders(&job, leaders); tries++) {
        job.blocks = *blocks = blocks_cut_again(*blocks, leaders);
        job.is_last_try = tries == MOST_CUTS;
        run_job(&job);
    }
    return job;
}

GArray *check_program(const struct program *program, const struct check_options *options)
{
    struct blocks *blocks = blocks_new(program);
    g_autoptr(GArray) leaders = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    unsigned subroutines = blocks_subroutine_count(blocks);
    struct check_job job = check_functions(&blocks, leaders, options);
    /* Computed calls may show a function to be a subroutine. A call that was not followed may reach any
     * declared function, which must then keep to the convention. */
    while (blocks_subroutine_count(blocks) != subroutines ||
           (job.calls_unknown && blocks_hold_declared_to_convention(blocks))) {
        g_array_unref(job.reports);
        subroutines = blocks_subroutine_count(blocks);
        job = check_functions(&blocks, leaders, options);
    }
    blocks_free(blocks);
    return job.reports;
}
