#include "sim/run/inquiry.h"

#include "sim/findings/hazard_findings.h"
#include "sim/findings/rules.h"
#include "sim/run/races/publications.h"

enum { MAX_SPARE_BOARDS = 1 << 15 };

void inquiry_init(struct inquiry *inquiry, struct code *code, unsigned waves_per_workgroup, bool wgp_mode,
                  struct recorder *recorder)
{
    *inquiry = (struct inquiry){
        .code = code,
        .recorder = recorder,
        .findings = findings_new(),
        .hazards = g_array_new(FALSE, FALSE, sizeof(struct hazard)),
        .hazards_seen = g_hash_table_new(hash_of_number, NULL),
        .faults_seen = g_hash_table_new(NULL, NULL),
        .early_flags = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)finding_free),
        .waits = g_new0(struct wait_tally, code->program->statement_count),
    };
    detector_init(&inquiry->detector, code->program, waves_per_workgroup, wgp_mode);
    inquiry->shadow.keeper = &inquiry->detector.global_histories;
    boards_init(&inquiry->boards, code->program->statement_count);
}

void inquiry_clear(struct inquiry *inquiry)
{
    g_ptr_array_unref(inquiry->findings);
    shadow_clear(&inquiry->shadow, false);
    detector_clear(&inquiry->detector);
    boards_clear(&inquiry->boards);
    polls_clear(&inquiry->polls);
    spins_clear(&inquiry->spins);
    loop_watch_clear(&inquiry->loops);
    g_array_unref(inquiry->hazards);
    g_hash_table_unref(inquiry->hazards_seen);
    g_hash_table_unref(inquiry->faults_seen);
    g_hash_table_unref(inquiry->early_flags);
    g_free(inquiry->waits);
}

void inquiry_admit(struct inquiry *inquiry, struct workgroup *group, unsigned clock_depth)
{
    const struct scoreboard *empty = boards_share(&inquiry->boards, &(struct scoreboard){0});
    group->shadow.keeper = &inquiry->detector.lds_histories;
    group->quiet = quiet_reads_new(group->waves[0].number, group->wave_count);
    FOR_EACH_WAVE(wave, group) {
        wave->board = empty;
        order_init(&wave->order, wave->number, group->number, clock_depth);
        group->quiet->users[wave - group->waves].order = &wave->order;
    }
}

void inquiry_tidy(struct gpu *gpu)
{
    struct boards *boards = &gpu->inquiry->boards, fewer;
    if (g_hash_table_size(boards->known) < gpu->live_waves + MAX_SPARE_BOARDS)
        return;
    boards_init(&fewer, gpu->inquiry->code->program->statement_count);
    for (const GList *link = gpu->workgroups.head; link; link = link->next)
        FOR_EACH_WAVE(wave, (struct workgroup *)link->data)
            wave->board = wave->state == WAVE_ENDED ? NULL : boards_share(&fewer, wave->board);
    boards_clear(boards);
    *boards = fewer;
}

void inquiry_hazards(struct inquiry *inquiry, const struct gpu_wave *wave, unsigned first)
{
    for (unsigned i = first; i < inquiry->hazards->len;) {
        const struct hazard *hazard = &g_array_index(inquiry->hazards, struct hazard, i);
        uint64_t pair = (uint64_t)hazard->statement << 32 | hazard->cause;
        /* A statement and a cause may conflict on two counters at once, as with a flat load. */
        bool is_new =
            g_hash_table_add(inquiry->hazards_seen, GSIZE_TO_POINTER(pair ^ (uint64_t)hazard->stream << 58));
        if (!is_new) {
            g_array_remove_index(inquiry->hazards, i);
            continue;
        }
        recorder_violation(inquiry->recorder,
                           (struct trace_point){wave->number, hazard->statement, wave->cycle},
                           (struct trace_point){wave->number, hazard->cause, TRACE_FOREVER});
        i++;
    }
}

void inquiry_add(struct inquiry *inquiry, const struct gpu_wave *wave, struct finding *finding)
{
    g_ptr_array_add(inquiry->findings, finding);
    recorder_violation(inquiry->recorder,
                       (struct trace_point){wave->number, finding->place.statement, wave->cycle},
                       (struct trace_point){wave->number, NO_STATEMENT, TRACE_FOREVER});
}

/* A wave that has run off the end of the program is at no statement. */
static uint32_t statement_of(const struct gpu_wave *wave)
{
    return MIN(wave->statement, wave->code->program->statement_count - 1);
}

static const char *mnemonic_at(const struct gpu_wave *wave, uint32_t statement)
{
    return wave->code->program->statements[statement].instruction->opcode->name;
}

void gpu_stop_undecided(struct gpu *gpu, const struct gpu_wave *wave, const char *format, ...)
{
    gpu->is_stopped = true;
    if (!gpu->inquiry)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    inquiry_add(gpu->inquiry, wave,
                finding_new(&rule_undecided, wave->code->program, statement_of(wave), NULL,
                            "the run stops here: %s", message));
}

void gpu_stop_at_unknown(struct gpu *gpu, const struct gpu_wave *wave, const char *what, uint32_t origin)
{
    gpu_stop_undecided(gpu, wave, "%s depends on a value that is not known", what);
    if (gpu->inquiry) {
        GPtrArray *findings = gpu->inquiry->findings;
        finding_add_note(findings->pdata[findings->len - 1], wave->code->program, origin,
                         "it comes from %s, whose result wavesim does not compute",
                         mnemonic_at(wave, origin));
    }
}

void gpu_stop_at_outcome(struct gpu *gpu, const struct gpu_wave *wave, struct step step)
{
    const char *mnemonic = mnemonic_at(wave, wave->statement);
    if (step.outcome == OUTCOME_UNKNOWN)
        gpu_stop_at_unknown(gpu, wave, "what happens next", step.statement);
    else if (step.outcome == OUTCOME_LOST)
        gpu_stop_undecided(gpu, wave, "%s goes to code that is not in this file", mnemonic);
    else if (step.outcome == OUTCOME_UNSUPPORTED)
        gpu_stop_undecided(
            gpu, wave, "wavesim cannot execute `%.*s`",
            SPAN_ARGS(instruction_text(wave->code->program->statements[wave->statement].instruction)));
    else if (gpu->inquiry)
        inquiry_add(gpu->inquiry, wave,
                    finding_new(&rule_trap, wave->code->program, wave->statement, NULL,
                                "wave %u of workgroup %u reaches %s, which ends the launch",
                                (unsigned)(wave - wave->group->waves), wave->group->number, mnemonic));
    gpu->is_stopped = true;
}

const struct gpu_wave *gpu_some_wave(const struct gpu *gpu)
{
    const struct gpu_wave *found = NULL;
    for (const GList *link = gpu->workgroups.head; link; link = link->next)
        FOR_EACH_WAVE(wave, (struct workgroup *)link->data) {
            if (wave->state == WAVE_RUNNING)
                return wave;
            if (!found && wave->state != WAVE_ENDED)
                found = wave;
        }
    return found;
}

/* Every wave of the group waits, so at least one of them has not given the signal that the others need. */
static void report_deadlock(struct inquiry *inquiry, struct workgroup *group)
{
    const struct gpu_wave *silent = NULL, *other = NULL;
    FOR_EACH_WAVE(wave, group) {
        if (wave->state == WAVE_AT_BARRIER && !silent && wave->signals <= group->barrier.completed)
            silent = wave;
        else if (wave->state == WAVE_AT_BARRIER && !other)
            other = wave;
    }
    const struct program *program = inquiry->code->program;
    struct finding *finding = finding_new(
        &rule_barrier_deadlock, program, silent->statement, NULL,
        "wave %u of workgroup %u waits for a barrier that it has not signalled, so the barrier never opens",
        (unsigned)(silent - group->waves), group->number);
    if (other && other->statement != silent->statement)
        finding_add_note(finding, program, other->statement, "wave %u waits here",
                         (unsigned)(other - group->waves));
    finding_add_note(finding, program, silent->statement,
                     "every `s_barrier_wait` needs an `s_barrier_signal` before it on the wave's own path");
    inquiry_add(inquiry, silent, finding);
}

static bool is_deadlocked(struct workgroup *group)
{
    FOR_EACH_WAVE(wave, group)
        if (wave->state != WAVE_AT_BARRIER && wave->state != WAVE_ENDED)
            return false;
    return group->live > 0;
}

void inquiry_conclude(struct gpu *gpu)
{
    struct inquiry *inquiry = gpu->inquiry;
    hazard_findings(inquiry->code->program, &inquiry->code->rules, inquiry->hazards, NULL, NULL,
                    inquiry->findings);
    loop_watch_mark_polls(gpu);
    conflicts_report(&inquiry->detector.conflicts, gpu->hierarchy.memory, inquiry->recorder,
                     inquiry->findings);
    publications_report(inquiry);
    GList *link = gpu->workgroups.head;
    while (link && !is_deadlocked(link->data))
        link = link->next;
    if (link)
        report_deadlock(inquiry, link->data);
    else
        loop_watch_report(gpu);
}
