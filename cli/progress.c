#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

enum { QUIET_MICROSECONDS = 400000, UPDATE_MICROSECONDS = 100000 };

struct progress progress_start(void)
{
    return (struct progress){.enabled = isatty(STDERR_FILENO),
                             .next_update = g_get_monotonic_time() + QUIET_MICROSECONDS};
}

void progress_update(struct progress *progress, const char *format, ...)
{
    if (!progress->enabled || g_get_monotonic_time() < progress->next_update)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fflush(stdout);
    /* A line that wrapped could not be erased. */
    fprintf(stderr, "\r\033[K%.79s", line);
    progress->showing = true;
    progress->next_update = g_get_monotonic_time() + UPDATE_MICROSECONDS;
}

void progress_hide(struct progress *progress)
{
    if (progress->showing)
        fputs("\r\033[K", stderr);
    progress->showing = false;
}
