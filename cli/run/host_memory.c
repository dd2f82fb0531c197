#include "cli/run/host_memory.h"

#include "cli/cli.h"

#include <unistd.h>

uint64_t host_memory_bytes(void)
{
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    g_autofree char *allowed = NULL;
    if (g_file_get_contents("/sys/fs/cgroup/memory.max", &allowed, NULL, NULL)) {
        uint64_t limit;
        bytes = span_number(span_trim(span_of(allowed)), bytes, &limit) ? limit : bytes;
    }
    return bytes;
}

/* GLib logs a failed allocation as an error, and would then abort. Nothing here may allocate. */
static void on_error(const char *domain, GLogLevelFlags level, const char *message, void *context)
{
    static const char complaint[] = "wavesim: out of memory, so the run is undecided; try a smaller launch\n";
    if (!strstr(message, "allocat"))
        g_log_default_handler(domain, level, message, context);
    else if (write(STDERR_FILENO, complaint, sizeof complaint - 1) != 0)
        _exit(STATUS_UNDECIDED);
}

void host_memory_exit_when_exhausted(void)
{
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION, on_error, NULL);
}
