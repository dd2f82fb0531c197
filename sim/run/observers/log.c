#include "sim/run/observers/log.h"

struct finding *run_log_add(struct run_log *log, const struct gpu_wave *wave, struct finding *finding)
{
    g_ptr_array_add(log->findings, finding);
    recorder_violation(log->recorder,
                       (struct trace_point){wave->number, finding->place.statement, wave->cycle},
                       (struct trace_point){wave->number, NO_STATEMENT, TRACE_FOREVER});
    return finding;
}

struct finding *run_log_stop(struct run_log *log, struct gpu *gpu, const struct gpu_wave *wave,
                             const char *format, ...)
{
    gpu->is_stopped = true;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* A wave that has run off the end of the program is at no statement. */
    uint32_t statement = MIN(wave->statement, log->program->statement_count - 1);
    return run_log_add(
        log, wave,
        finding_new(&rule_undecided, log->program, statement, NULL, "the run stops here: %s", message));
}
