#include "base/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void release_signals(const struct output_file *file)
{
    /* A write past the limit on file sizes has failed as well, and that is the clearer report. */
    sigset_t too_large;
    sigemptyset(&too_large);
    sigaddset(&too_large, SIGXFSZ);
    sigtimedwait(&too_large, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &file->earlier_mask, NULL);
}

static void close_and_clear(struct output_file *file)
{
    if (file->stream)
        fclose(file->stream);
    if (file->temporary)
        unlink(file->temporary);
    if (file->holds_signals)
        release_signals(file);
    g_free(file->temporary);
    free(file->destination);
    g_free(file->path);
    *file = (struct output_file){0};
}

static bool fail(struct output_file *file, GError **error)
{
    int code = errno ? errno : EIO;
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), "cannot write %s: %s", file->path,
                g_strerror(code));
    close_and_clear(file);
    return false;
}

/* As /dev/stdout is, when the shell has sent it to a file. Replacing that file would lose what it holds. */
static int standard_stream_at(const struct stat *place)
{
    struct stat stream;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fstat(descriptor, &stream) == 0 && stream.st_dev == place->st_dev &&
            stream.st_ino == place->st_ino)
            return descriptor;
    return -1;
}

static void hold_signals(struct output_file *file)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU, SIGXFSZ};
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++)
        sigaddset(&held, fatal[i]);
    pthread_sigmask(SIG_BLOCK, &held, &file->earlier_mask);
    file->holds_signals = true;
}

static bool inherit(int descriptor, const struct stat *old)
{
    /* Only root may give a file away, and root in a container often works on a user's files. */
    bool is_owned = fchown(descriptor, old->st_uid, old->st_gid) == 0;
    return fchmod(descriptor, old->st_mode & (is_owned ? ALLPERMS : ACCESSPERMS)) == 0;
}

/* `old` is NULL if there is no file to replace. */
static bool open_temporary(struct output_file *file, const struct stat *old)
{
    file->destination = old ? realpath(file->path, NULL) : strdup(file->path);
    if (!file->destination || (old && access(file->destination, W_OK) != 0))
        return false;
    g_autofree char *folder = g_path_get_dirname(file->destination);
    g_autofree char *temporary = g_build_filename(folder, ".wavesim-XXXXXX", NULL);
    hold_signals(file);
    int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, DEFFILEMODE);
    if (descriptor < 0)
        return false;
    file->temporary = g_steal_pointer(&temporary);
    file->stream = fdopen(descriptor, "wb");
    return file->stream && (!old || inherit(descriptor, old));
}

bool output_file_open(struct output_file *file, const char *path, GError **error)
{
    *file = (struct output_file){.path = g_strdup(path)};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    int standard = exists ? standard_stream_at(&old) : -1;
    if (standard < 0 && (!exists || S_ISREG(old.st_mode)))
        return open_temporary(file, exists ? &old : NULL) || fail(file, error);
    file->stream = standard < 0 ? fopen(path, "wbe") : fdopen(fcntl(standard, F_DUPFD_CLOEXEC, 0), "wb");
    return file->stream || fail(file, error);
}

bool output_file_commit(struct output_file *file, GError **error)
{
    bool written = !ferror(file->stream);
    if (fclose(g_steal_pointer(&file->stream)) != 0 || !written)
        return fail(file, error);
    if (file->temporary && rename(file->temporary, file->destination) != 0)
        return fail(file, error);
    g_clear_pointer(&file->temporary, g_free);
    close_and_clear(file);
    return true;
}

bool output_file_write(const char *path, const void *bytes, size_t size, GError **error)
{
    struct output_file file;
    if (!output_file_open(&file, path, error))
        return false;
    if (size)
        fwrite(bytes, 1, size, file.stream);
    return output_file_commit(&file, error);
}
