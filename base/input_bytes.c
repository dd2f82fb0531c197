#include "base/input_bytes.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

/* A pipe has no size to test beforehand, and may never end. */
#define STREAM_LIMIT ((size_t)1 << 30)
/* Mapping a small file costs more than copying it. */
enum { SMALLEST_MAPPED = 1 << 16 };

static const char UTF8_MARK[] = "\xef\xbb\xbf";

static GBytes *fail_with(GError **error, int code)
{
    g_set_error_literal(error, G_FILE_ERROR, g_file_error_from_errno(code), g_strerror(code));
    return NULL;
}

static GBytes *read_stream(FILE *stream, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    guint8 block[1 << 16];
    for (size_t size; !feof(stream) && (size = fread(block, 1, sizeof block, stream)) > 0;) {
        if (bytes->len + size > STREAM_LIMIT) {
            g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                                "more than 1 GiB arrived on a pipe or device; save it to a file first");
            return NULL;
        }
        g_byte_array_append(bytes, block, size);
    }
    return ferror(stream) ? fail_with(error, errno) : g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}

static GBytes *map_stream(FILE *stream, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fileno(stream), FALSE, error);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

GBytes *file_read(const char *path, GError **error)
{
    if (g_str_equal(path, "-"))
        return read_stream(stdin, error);
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return fail_with(error, errno);
    struct stat status;
    bool mappable =
        fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode) && status.st_size >= SMALLEST_MAPPED;
    GBytes *bytes = mappable ? map_stream(stream, error) : read_stream(stream, error);
    fclose(stream);
    return bytes;
}

const char *file_title(const char *path)
{
    return g_str_equal(path, "-") ? "<stdin>" : path;
}

GBytes *file_read_or_complain(const char *path, struct problems *problems)
{
    g_autoptr(GError) error = NULL;
    GBytes *bytes = file_read(path, &error);
    bool dangles = !bytes && error->code == G_FILE_ERROR_NOENT && g_file_test(path, G_FILE_TEST_IS_SYMLINK);
    if (!bytes)
        problems_add(problems, file_title(path), "cannot read it: %s",
                     dangles ? "it is a link that leads nowhere" : error->message);
    return bytes;
}

GBytes *text_decode(GBytes *bytes)
{
    struct span raw = text_of(bytes);
    /* Windows PowerShell's `>` writes UTF-16. */
    if (span_starts_with(raw, "\xff\xfe") || span_starts_with(raw, "\xfe\xff")) {
        gsize size;
        char *text = g_convert(raw.start, (gssize)raw.length, "UTF-8", "UTF-16", NULL, &size, NULL);
        return text ? g_bytes_new_take(text, size) : NULL;
    }
    if (memchr(raw.start, 0, raw.length))
        return NULL;
    size_t mark = span_starts_with(raw, UTF8_MARK) ? strlen(UTF8_MARK) : 0;
    return g_bytes_new_from_bytes(bytes, mark, raw.length - mark);
}

GBytes *text_encode_like(GBytes *text, GBytes *model)
{
    struct span raw = text_of(model), plain = text_of(text);
    const char *encoding = span_starts_with(raw, "\xff\xfe")   ? "UTF-16LE"
                           : span_starts_with(raw, "\xfe\xff") ? "UTF-16BE"
                                                               : NULL;
    if (!encoding && !span_starts_with(raw, UTF8_MARK))
        return g_bytes_ref(text);
    g_autoptr(GString) marked =
        g_string_append_len(g_string_new(UTF8_MARK), plain.start, (gssize)plain.length);
    if (!encoding)
        return g_string_free_to_bytes(g_steal_pointer(&marked));
    gsize size;
    char *bytes = g_convert(marked->str, (gssize)marked->len, encoding, "UTF-8", NULL, &size, NULL);
    return g_bytes_new_take(bytes, size);
}
