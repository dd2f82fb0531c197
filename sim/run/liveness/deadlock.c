#include "sim/run/liveness/deadlock.h"

/* Every wave of the group waits, so at least one of them has not given the signal that the others need. */
static void report_deadlock(struct run_log *log, struct workgroup *group)
{
    const struct gpu_wave *silent = NULL, *other = NULL;
    FOR_EACH_WAVE(wave, group) {
        if (wave->state == WAVE_AT_BARRIER && !silent && wave->signals <= group->barrier.completed)
            silent = wave;
        else if (wave->state == WAVE_AT_BARRIER && !other)
            other = wave;
    }
    const struct program *program = log->program;
    struct finding *finding = finding_new(
        &rule_barrier_deadlock, program, silent->statement, NULL,
        "wave %u of workgroup %u waits for a barrier that it has not signalled, so the barrier never opens",
        wave_index(silent), group->number);
    if (other && other->statement != silent->statement)
        finding_add_note(finding, program, other->statement, "wave %u waits here", wave_index(other));
    finding_add_note(finding, program, silent->statement,
                     "every `s_barrier_wait` needs an `s_barrier_signal` before it on the wave's own path");
    run_log_add(log, silent, finding);
}

/* False if none of its waves waits at a named barrier. */
static bool report_named_deadlock(struct run_log *log, struct workgroup *group)
{
    FOR_EACH_WAVE(wave, group) {
        if (wave->state != WAVE_AT_BARRIER || code_at(wave->code, wave->statement)->kind != ISSUE_NAMED_WAIT)
            continue;
        struct named_barrier barrier = group->named ? group->named[wave->joined] : (struct named_barrier){0};
        run_log_add(log, wave,
                    finding_new(&rule_barrier_deadlock, log->program, wave->statement, NULL,
                                "wave %u of workgroup %u waits for ever for barrier %u, which has had %u "
                                "signals and has %u members",
                                wave_index(wave), group->number, wave->joined, barrier.signals,
                                barrier.members));
        return true;
    }
    return false;
}

static bool is_deadlocked(struct workgroup *group)
{
    FOR_EACH_WAVE(wave, group)
        if (wave->state != WAVE_AT_BARRIER && wave->state != WAVE_ENDED)
            return false;
    return group->live > 0;
}

bool deadlock_report(const struct gpu *gpu, struct run_log *log)
{
    const GList *link = gpu->workgroups.head;
    while (link && !is_deadlocked(link->data))
        link = link->next;
    if (link && !report_named_deadlock(log, link->data))
        report_deadlock(log, link->data);
    return link != NULL;
}
