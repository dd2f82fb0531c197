#include "sim/run/liveness/deadlock.h"

#include "sim/run/machine/named_barriers.h"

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
        unsigned number = wave->state == WAVE_AT_BARRIER ? named_barrier_awaited(wave) : 0;
        if (number == 0)
            continue;
        struct named_barrier barrier = group->named ? group->named[number] : (struct named_barrier){0};
        g_autofree char *name = number == CLUSTER_BARRIER ? g_strdup("its cluster's barrier")
                                                          : g_strdup_printf("barrier %u", number);
        run_log_add(log, wave,
                    finding_new(&rule_barrier_deadlock, log->program, wave->statement, NULL,
                                "wave %u of workgroup %u waits for ever for %s, which has had %u of the %u "
                                "signals that it needs",
                                wave_index(wave), group->number, name, barrier.signals, barrier.members));
        return true;
    }
    return false;
}

static bool all_wait(struct workgroup *group)
{
    FOR_EACH_WAVE(wave, group)
        if (wave->state != WAVE_AT_BARRIER && wave->state != WAVE_ENDED)
            return false;
    return group->live > 0;
}

static bool is_deadlocked(struct workgroup *group)
{
    FOR_EACH_IN_CLUSTER(each, group)
        if (!all_wait(each))
            return false;
    return true;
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
