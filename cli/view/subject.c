#include "cli/view/subject.h"

#include "base/input_bytes.h"
#include "cli/cli.h"
#include "sim/litmus/read/reader.h"
#include "sim/litmus/report/report.h"
#include "traces/timeline/chrome.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

/* No program begins as JSON does, so the reader of traces is the one to say what is wrong with such a file.
 */
static bool is_meant_as_trace(const char *path, GBytes *bytes)
{
    g_autoptr(GBytes) text = text_decode(bytes);
    struct span content = span_trim(text_of(text ? text : bytes));
    return g_str_has_suffix(path, ".json") || span_starts_with(content, "{") ||
           span_starts_with(content, "[");
}

static struct trace *run_kernel(const char *path, struct launch_options *launch,
                                const struct trace_selection *selection)
{
    struct run_result *result = launch_options_run(launch, path, selection);
    if (!result)
        return NULL;
    struct trace *trace = g_steal_pointer(&result->trace);
    run_result_free(result);
    trace_report_extent(trace);
    return trace;
}

/* A pipe can be read only once, so the run is given a copy of what came through it. */
static struct trace *run_piped_kernel(struct span content, struct launch_options *launch,
                                      const struct trace_selection *selection)
{
    int descriptor = memfd_create("wavesim", 0);
    g_autofree char *path = g_strdup_printf("/dev/fd/%d", descriptor);
    struct trace *trace = NULL;
    if (descriptor >= 0 && write(descriptor, content.start, content.length) == (ssize_t)content.length)
        trace = run_kernel(path, launch, selection);
    else
        cli_fail("cannot write a scratch file: %s", g_strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return trace;
}

struct trace *subject_trace(const char *path, struct launch_options *launch,
                            const struct trace_selection *selection)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = file_read(path, &error);
    struct problems problems = {0};
    struct trace *trace = NULL;
    if (!bytes)
        cli_fail("cannot read %s: %s", path, error->message);
    else if (is_meant_as_trace(path, bytes) && !launch_file_recognises(bytes))
        trace = trace_read(bytes, file_title(path), &problems);
    else if (litmus_recognise(bytes))
        trace = litmus_trace(path, bytes, &(struct litmus_options){0}, &problems);
    else if (g_str_equal(path, "-") || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        trace = run_piped_kernel(text_of(bytes), launch, selection);
    else
        trace = run_kernel(path, launch, selection);
    cli_report_problems(&problems);
    return trace;
}
