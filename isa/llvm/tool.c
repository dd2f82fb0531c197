#include "isa/llvm/tool.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define ERROR_TAG "error: "

enum {
    WALL_TIME_FACTOR = 10, /* For an include that blocks. */
    OUTPUT_LIMIT_MIB = 256,
    OUTPUT_DESCRIPTOR = 3,
    NO_STATUS = -1,
};

enum file { FILE_TEXT, FILE_DIAGNOSTICS, FILE_OUTPUT, FILE_COUNT };

static void limit(int resource, rlim_t value)
{
    setrlimit(resource, &(struct rlimit){value, value});
}

struct supervision {
    const struct tool_job *job;
    int *status; /* In memory that is shared with the child. */
};

/* A process that ignores SIGCHLD, or reaps every child, would lose the tool's status. So the child stays to
 * note it, and returns to run the tool in a child of its own. */
static void supervise(void *argument)
{
    const struct supervision *supervision = argument;
    const struct tool_job *job = supervision->job;
    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number < NSIG; number++)
        if (number != SIGHUP && number != SIGINT) /* They stay ignored under nohup and in the background. */
            signal(number, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    pid_t tool = fork();
    if (tool != 0)
        _exit(tool < 0 || waitpid(tool, supervision->status, 0) < 0);
    limit(RLIMIT_CPU, job->seconds);
    limit(RLIMIT_DATA, job->memory);
    limit(RLIMIT_FSIZE, (rlim_t)OUTPUT_LIMIT_MIB << 20);
    limit(RLIMIT_CORE, 0);
    alarm(job->seconds * WALL_TIME_FACTOR);
}

/* The files have no names, so nothing is left behind however the run ends. */
static bool create_files(int files[FILE_COUNT], struct span text)
{
    /* A write past the limit would end the process. */
    struct rlimit size;
    bool created = getrlimit(RLIMIT_FSIZE, &size) != 0 || text.length <= size.rlim_cur;
    errno = EFBIG;
    for (int i = 0; i < FILE_COUNT; i++)
        created &= (files[i] = memfd_create("wavesim", MFD_CLOEXEC)) >= 0;
    for (size_t done = 0; created && done < text.length;) {
        ssize_t written = pwrite(files[FILE_TEXT], text.start + done, text.length - done, (off_t)done);
        created = written > 0;
        done += written;
    }
    return created;
}

static GBytes *contents_of(int file)
{
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, FALSE, NULL);
    return mapped ? g_mapped_file_get_bytes(mapped) : g_bytes_new(NULL, 0);
}

static bool run_to_end(const struct reading *reading, const struct tool_job *job, const int files[FILE_COUNT],
                       int *status)
{
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LLVM_DISABLE_SYMBOLIZATION", "1", TRUE);
    g_autoptr(GError) error = NULL;
    GPid child;
    bool is_standard = job->writes_to_standard_output;
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, job->command, (const char *const *)environment,
            G_SPAWN_DO_NOT_REAP_CHILD | (is_standard ? 0 : G_SPAWN_STDOUT_TO_DEV_NULL), supervise,
            &(struct supervision){job, status}, files[FILE_TEXT], is_standard ? files[FILE_OUTPUT] : -1,
            files[FILE_DIAGNOSTICS], &files[FILE_OUTPUT], &(int){OUTPUT_DESCRIPTOR}, !is_standard, &child,
            NULL, NULL, NULL, &error))
        return reading_fail(reading, "cannot run %s: %s", job->title, error->message);
    /* Whoever reaps the child, this returns only once it has ended. */
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return *status != NO_STATUS || reading_fail(reading, "lost track of %s", job->title);
}

static bool explain_signal(const struct reading *reading, int signal, const struct tool_job *job,
                           GBytes *diagnostics)
{
    g_autofree char *excess = signal == SIGKILL || signal == SIGALRM
                                  ? g_strdup_printf("%u s", (unsigned)job->seconds)
                              : signal == SIGXFSZ ? g_strdup_printf("%d MiB of output", OUTPUT_LIMIT_MIB)
                              : span_find(text_of(diagnostics), "out of memory")
                                  ? g_strdup_printf("%u MiB of memory", (unsigned)(job->memory >> 20))
                                  : NULL;
    if (!excess)
        return reading_fail(reading, "%s crashed on it (%s)", job->title, g_strsignal(signal));
    return reading_fail(reading, "%s takes more than the limit of %s on it; %s", job->title, excess,
                        job->advice);
}

bool tool_run(const struct reading *reading, const struct tool_job *job, struct tool_result *result)
{
    *result = (struct tool_result){0};
    int *status = mmap(NULL, sizeof *status, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (status == MAP_FAILED)
        return reading_fail(reading, "cannot run %s: %s", job->title, g_strerror(errno));
    *status = NO_STATUS;
    int files[FILE_COUNT];
    bool finished = create_files(files, job->input)
                        ? run_to_end(reading, job, files, status)
                        : reading_fail(reading, "cannot run %s: %s", job->title, g_strerror(errno));
    if (finished) {
        result->diagnostics = contents_of(files[FILE_DIAGNOSTICS]);
        result->output = *status == 0 ? contents_of(files[FILE_OUTPUT]) : NULL;
        if (WIFSIGNALED(*status))
            finished = explain_signal(reading, WTERMSIG(*status), job, result->diagnostics);
    }
    for (int i = 0; i < FILE_COUNT; i++)
        if (files[i] >= 0)
            close(files[i]);
    munmap(status, sizeof *status);
    return finished;
}

void tool_result_clear(struct tool_result *result)
{
    g_clear_pointer(&result->output, g_bytes_unref);
    g_clear_pointer(&result->diagnostics, g_bytes_unref);
}

const char *tool_error_in(struct span line)
{
    static const char *const tags[] = {": " ERROR_TAG, ": fatal " ERROR_TAG};
    for (size_t i = 0; i < G_N_ELEMENTS(tags); i++)
        if (span_find(line, tags[i]))
            return span_find(line, tags[i]) + strlen(tags[i]);
    return span_starts_with(line, ERROR_TAG) ? line.start + strlen(ERROR_TAG) : NULL;
}

void command_add(GPtrArray *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(command, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}
