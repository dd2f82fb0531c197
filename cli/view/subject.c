#include "cli/view/subject.h"

#include "cli/cli.h"
#include "sim/litmus/read/reader.h"
#include "sim/litmus/report.h"
#include "traces/timeline/chrome.h"

#include <errno.h>
#include <sys/mman.h>

static bool open_scratch(struct subject *subject)
{
    int descriptor = memfd_create("wavesim", 0);
    subject->scratch = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!subject->scratch)
        cli_fail("cannot make a scratch file: %s", g_strerror(errno));
    subject->path = g_strdup_printf("/dev/fd/%d", descriptor);
    return subject->scratch != NULL;
}

static bool flush_scratch(const struct subject *subject)
{
    if (fflush(subject->scratch) == 0 && !ferror(subject->scratch))
        return true;
    cli_fail("cannot write a scratch file: %s", g_strerror(errno));
    return false;
}

/* A pipe can be read only once, so what came through it is kept. */
static bool keep_readable(struct subject *subject, const char *path, struct span content)
{
    if (!g_str_equal(path, "-") && g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        subject->path = g_strdup(path);
        return true;
    }
    if (!open_scratch(subject))
        return false;
    fwrite(content.start, 1, content.length, subject->scratch);
    return flush_scratch(subject);
}

/* No program begins as JSON does, so the reader of traces is the one to say what is wrong with such a file.
 */
static bool is_meant_as_trace(const char *path, struct span content)
{
    size_t at = span_starts_with(content, "\xef\xbb\xbf") ? 3 : 0;
    while (at < content.length && g_ascii_isspace(content.start[at]))
        at++;
    return g_str_has_suffix(path, ".json") ||
           (at < content.length && (content.start[at] == '{' || content.start[at] == '['));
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

static struct trace *explore_test(const char *path, GBytes *bytes)
{
    struct problems problems = {0};
    struct trace *trace = litmus_trace(path, bytes, &(struct litmus_options){0}, &problems);
    cli_report_problems(&problems);
    return trace;
}

bool subject_open(struct subject *subject, const char *path, struct launch_options *launch,
                  const struct trace_selection *selection)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = file_read(path, &error);
    if (!bytes) {
        cli_fail("cannot read %s: %s", path, error->message);
        return false;
    }
    if (!keep_readable(subject, path, text_of(bytes)))
        return false;
    if (is_meant_as_trace(path, text_of(bytes)) && !launch_file_recognises(bytes))
        return true;
    struct trace *trace =
        litmus_recognise(bytes) ? explore_test(path, bytes) : run_kernel(subject->path, launch, selection);
    subject_clear(subject);
    subject->trace = trace;
    return trace != NULL;
}

bool subject_need_trace(struct subject *subject)
{
    struct problems problems = {0};
    if (!subject->trace)
        subject->trace = trace_load(subject->path, &problems);
    return !cli_report_problems(&problems);
}

bool subject_need_path(struct subject *subject)
{
    if (subject->path)
        return true;
    if (!open_scratch(subject))
        return false;
    trace_write(subject->trace, subject->scratch);
    return flush_scratch(subject);
}

void subject_clear(struct subject *subject)
{
    g_clear_pointer(&subject->path, g_free);
    g_clear_pointer(&subject->trace, trace_free);
    g_clear_pointer(&subject->scratch, fclose);
}
