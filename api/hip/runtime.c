#include "api/hip/runtime.h"

#include "isa/binary/embedded.h"
#include "sim/process/journal.h"
#include "traces/status.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

struct hip_runtime runtime;
_Thread_local enum hip_error last_error;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

G_NORETURN static void give_up(const char *why, const char *detail)
{
    fprintf(stderr, "wavesim: error: %s%s\n", why, detail);
    _exit(STATUS_BAD_INPUT);
}

void require_journal(bool is_written)
{
    if (!is_written)
        give_up("cannot pass findings to 'wavesim exec': ", g_strerror(errno));
}

void tell_problems(struct problems *problems)
{
    for (unsigned i = 0; i < problems->count; i++)
        require_journal(journal_add_problem(runtime.journal, &problems->kept[i]));
    problems_clear(problems);
}

static void start(void)
{
    const char *settings = getenv(SETTINGS_VARIABLE);
    if (!settings || !exec_settings_parse(settings, &runtime.settings))
        give_up("this libamdhip64 is wavesim's. ", "Start the program with 'wavesim exec --'.");
    runtime.journal = open(runtime.settings.journal, O_WRONLY | O_APPEND | O_CLOEXEC);
    require_journal(runtime.journal >= 0 && journal_add_process(runtime.journal));
    g_free(policy_read(&runtime.policy, (const char *const *)runtime.settings.allowed,
                       (const char *const *)runtime.settings.severities));
    runtime.fat_binaries = g_ptr_array_new();
    runtime.order = stream_order_new();
    runtime.memory = memory_new(false);
    runtime.memory->is_in_process = true;
}

bool call_enter(const char *name, const void *caller)
{
    pthread_mutex_lock(&lock);
    if (!runtime.memory)
        start();
    if (runtime.call_name)
        return false;
    runtime.call_name = name;
    runtime.caller = caller;
    runtime.has_per_thread_default = g_str_has_suffix(name, "_spt");
    return true;
}

void call_leave(const bool *is_outermost)
{
    if (*is_outermost) {
        if (runtime.after_call)
            runtime.after_call();
        runtime.call_name = NULL;
    }
    pthread_mutex_unlock(&lock);
}

enum hip_error fail(enum hip_error error)
{
    if (error)
        last_error = error;
    return error;
}

/* The program's own code registers after that of its libraries, and has the last word. */
static const struct target *choose_target(void)
{
    if (runtime.settings.target)
        return target_find(span_of(runtime.settings.target));
    for (unsigned i = runtime.fat_binaries->len; i-- > 0;) {
        struct span image = embedded_extent(runtime.fat_binaries->pdata[i]);
        if (embedded_runs_on(image, target_default()))
            break;
        for (const struct target *target = targets; target < targets + target_count; target++)
            if (machine_can_run(target) && embedded_runs_on(image, target))
                return target;
    }
    return target_default();
}

const struct target *device_target(void)
{
    static const struct target *target;
    return target = target ? target : choose_target();
}

const struct machine *device_machine(void)
{
    static struct machine machine;
    if (!machine.system) {
        struct problems problems = {0};
        machine = machine_for_target(device_target());
        if (runtime.settings.machine)
            machine_load(runtime.settings.machine, &machine, &problems);
        tell_problems(&problems);
    }
    return &machine;
}

void *handle_add(GHashTable **valid, void *handle)
{
    *valid = *valid ? *valid : g_hash_table_new(NULL, NULL);
    g_hash_table_add(*valid, handle);
    return handle;
}

bool handle_is_valid(GHashTable *valid, const void *handle)
{
    return valid && g_hash_table_contains(valid, handle);
}

bool handle_remove(GHashTable *valid, const void *handle)
{
    return valid && g_hash_table_remove(valid, handle);
}
