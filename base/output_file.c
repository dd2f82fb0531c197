#include "base/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail(struct output_file *file, GError **error)
{
    int code = errno ? errno : EIO;
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), "cannot write %s: %s", file->path,
                g_strerror(code));
    output_file_abandon(file);
    return false;
}

bool output_file_open(struct output_file *file, const char *path, GError **error)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        *file = (struct output_file){.path = g_strdup(path), .stream = fopen(path, "wbe")};
        return file->stream || fail(file, error);
    }
    char *resolved = exists ? realpath(path, NULL) : NULL;
    *file = (struct output_file){.path = g_strdup(resolved ? resolved : path)};
    free(resolved);
    g_autofree char *temporary = g_strconcat(file->path, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return fail(file, error);
    file->temporary = g_steal_pointer(&temporary);
    file->stream = fdopen(descriptor, "wb");
    if (!file->stream || (exists && fchmod(descriptor, old.st_mode & 07777) != 0))
        return fail(file, error);
    return true;
}

bool output_file_commit(struct output_file *file, GError **error)
{
    bool written = !ferror(file->stream);
    if (fclose(g_steal_pointer(&file->stream)) != 0 || !written)
        return fail(file, error);
    if (file->temporary && rename(file->temporary, file->path) != 0)
        return fail(file, error);
    g_clear_pointer(&file->temporary, g_free);
    g_clear_pointer(&file->path, g_free);
    return true;
}

void output_file_abandon(struct output_file *file)
{
    if (file->stream)
        fclose(file->stream);
    if (file->temporary)
        unlink(file->temporary);
    g_free(file->temporary);
    g_free(file->path);
    *file = (struct output_file){0};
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
