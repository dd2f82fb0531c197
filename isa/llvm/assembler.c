#include "isa/llvm/assembler.h"

#include "isa/llvm/llvm.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* A few lines can expand without end, so the assembler gets what a text of this size could need. */
enum {
    LEAST_SECONDS = 4,
    BYTES_PER_EXTRA_SECOND = 256 << 10,
    WALL_TIME_FACTOR = 10, /* For an .include that blocks. */
    LEAST_MEMORY_MIB = 1024,
    MEMORY_PER_BYTE = 32,
    OUTPUT_LIMIT_MIB = 256,
};

/* The object does not go to standard output, where `.print` writes. */
enum { OBJECT_DESCRIPTOR = 3 };
enum file { FILE_TEXT, FILE_DIAGNOSTICS, FILE_OBJECT, FILE_COUNT };

struct limits {
    rlim_t seconds, memory;
};

static void limit(int resource, rlim_t value)
{
    setrlimit(resource, &(struct rlimit){value, value});
}

static void apply_limits(void *argument)
{
    const struct limits *limits = argument;
    limit(RLIMIT_CPU, limits->seconds);
    limit(RLIMIT_DATA, limits->memory);
    limit(RLIMIT_FSIZE, (rlim_t)OUTPUT_LIMIT_MIB << 20);
    limit(RLIMIT_CORE, 0);
    alarm(limits->seconds * WALL_TIME_FACTOR);
}

static GPtrArray *command_for(const struct reading *reading, char *tool, const struct target *target,
                              const char *features)
{
    const struct input_options *options = reading->options;
    g_autofree char *folder = g_path_get_dirname(reading->path);
    GPtrArray *command = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(command, tool);
    g_ptr_array_add(command, g_strdup("--triple=" LLVM_TRIPLE));
    g_ptr_array_add(command, g_strdup("--filetype=obj"));
    g_ptr_array_add(command, g_strdup("--no-warn"));
    g_ptr_array_add(command, g_strconcat("--mcpu=", target->name, NULL));
    g_ptr_array_add(command, g_strconcat("--mattr=", features, NULL));
    g_ptr_array_add(command, g_strdup_printf("-o=/dev/fd/%d", OBJECT_DESCRIPTOR));
    g_ptr_array_add(command, g_strconcat("-I=", folder, NULL));
    for (const char *const *include = options->include_folders; include && *include; include++)
        g_ptr_array_add(command, g_strconcat("-I=", *include, NULL));
    for (unsigned i = 0; i < options->definition_count; i++)
        g_ptr_array_add(command,
                        g_strdup_printf("--defsym=%s=%" G_GINT64_FORMAT, options->definitions[i].name,
                                        options->definitions[i].value));
    g_ptr_array_add(command, NULL);
    return command;
}

/* The files have no names, so nothing is left behind however the run ends. */
static bool create_files(int files[FILE_COUNT], struct span text)
{
    bool created = true;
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

static bool run_to_end(const struct reading *reading, const GPtrArray *command, const int files[FILE_COUNT],
                       struct limits *limits, int *status)
{
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LLVM_DISABLE_SYMBOLIZATION", "1", TRUE);
    g_autoptr(GError) error = NULL;
    GPid child;
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, (const char *const *)command->pdata, (const char *const *)environment,
            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, apply_limits, limits, files[FILE_TEXT],
            -1, files[FILE_DIAGNOSTICS], &files[FILE_OBJECT], &(int){OBJECT_DESCRIPTOR}, 1, &child, NULL,
            NULL, NULL, &error))
        return reading_fail(reading, "cannot run LLVM's assembler: %s", error->message);
    while (waitpid(child, status, 0) < 0)
        if (errno != EINTR)
            return reading_fail(reading, "lost track of LLVM's assembler: %s", g_strerror(errno));
    return true;
}

static bool explain_signal(const struct reading *reading, int signal, const struct limits *limits,
                           GBytes *diagnostics)
{
    struct span said = text_of(diagnostics);
    g_autofree char *excess = signal == SIGKILL || signal == SIGALRM
                                  ? g_strdup_printf("%u s", (unsigned)limits->seconds)
                              : signal == SIGXFSZ ? g_strdup_printf("%d MiB of output", OUTPUT_LIMIT_MIB)
                              : span_find(said, "out of memory")
                                  ? g_strdup_printf("%u MiB of memory", (unsigned)(limits->memory >> 20))
                                  : NULL;
    if (!excess)
        return reading_fail(reading, "LLVM's assembler crashed on it (%s)", g_strsignal(signal));
    return reading_fail(
        reading, "expanding it takes more than the limit of %s; is there a runaway .rept or macro?", excess);
}

bool assembler_run(const struct reading *reading, const struct target *target, const char *features,
                   struct span text, struct assembler_result *result)
{
    *result = (struct assembler_result){0};
    const struct llvm *llvm = llvm_load(reading);
    if (!llvm)
        return false;
    char *tool = llvm_find_assembler(llvm);
    if (!tool)
        return reading_fail(reading, "it takes LLVM's assembler to read this, and %s/bin has no llvm-mc",
                            llvm->prefix);
    g_autoptr(GPtrArray) command = command_for(reading, tool, target, features);
    struct limits limits = {LEAST_SECONDS + text.length / BYTES_PER_EXTRA_SECOND,
                            ((rlim_t)LEAST_MEMORY_MIB << 20) + text.length * MEMORY_PER_BYTE};
    int files[FILE_COUNT], status = 0;
    bool finished = create_files(files, text)
                        ? run_to_end(reading, command, files, &limits, &status)
                        : reading_fail(reading, "cannot run LLVM's assembler: %s", g_strerror(errno));
    if (finished) {
        result->diagnostics = contents_of(files[FILE_DIAGNOSTICS]);
        result->object = status == 0 ? contents_of(files[FILE_OBJECT]) : NULL;
        if (WIFSIGNALED(status))
            finished = explain_signal(reading, WTERMSIG(status), &limits, result->diagnostics);
    }
    for (int i = 0; i < FILE_COUNT; i++)
        if (files[i] >= 0)
            close(files[i]);
    return finished;
}

void assembler_result_clear(struct assembler_result *result)
{
    g_clear_pointer(&result->object, g_bytes_unref);
    g_clear_pointer(&result->diagnostics, g_bytes_unref);
}
