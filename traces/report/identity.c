#include "traces/report/identity.h"

#include "traces/kernel_names.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

char *instruction_plainly(const char *text)
{
    GString *plain = g_string_new(NULL);
    bool follows_word = false;
    for (const char *at = text; *at; at++) {
        bool separates = g_ascii_isspace(*at) || *at == ',';
        if (!separates && !follows_word && plain->len)
            g_string_append_c(plain, ' ');
        if (!separates)
            g_string_append_c(plain, g_ascii_tolower(*at));
        follows_word = !separates;
    }
    return g_string_free(plain, FALSE);
}

static bool is_version(const char *text)
{
    return strchr(text, '.') && strpbrk(text, "0123456789") && !text[strspn(text, ".0123456789")];
}

char *path_without_version(const char *path)
{
    const char *suffix = g_strrstr(path, ".so.");
    return suffix && is_version(suffix + strlen(".so")) ? g_strndup(path, suffix + strlen(".so") - path)
                                                        : g_strdup(path);
}

/* Where there is no such file, the path as it is. */
static char *followed(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    return g_canonicalize_filename(real ? real : path, NULL);
}

static char *with_folder_followed(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path),
                    *real = followed(folder);
    return g_build_filename(real, name, NULL);
}

static char *relative_path(const char *folder, const char *path, unsigned *climbs)
{
    g_auto(GStrv) from = g_strsplit(folder + 1, "/", -1), to = g_strsplit(path + 1, "/", -1);
    unsigned shared = 0;
    while (from[shared] && g_strcmp0(from[shared], to[shared]) == 0)
        shared++;
    *climbs = g_strv_length(from) - shared;
    g_autoptr(GString) relative = g_string_new(NULL);
    for (unsigned i = 0; i < *climbs; i++)
        g_string_append(relative, "../");
    g_autofree char *rest = g_strjoinv("/", to + shared);
    return path_without_version(g_string_append(relative, rest)->str);
}

char *path_from(const char *folder, const char *path)
{
    g_autofree char *given = g_canonicalize_filename(path, NULL), *real = with_folder_followed(path),
                    *real_folder = followed(folder);
    unsigned given_climbs, real_climbs;
    g_autofree char *by_given = relative_path(folder, given, &given_climbs),
                    *by_real = relative_path(real_folder, real, &real_climbs);
    return g_strdup(given_climbs <= real_climbs ? by_given : by_real);
}

/* Takes ownership of the path. Libraries keep their kernels in folders such as "rocblas/4.4.1". */
static char *without_any_version(char *path)
{
    g_autofree char *given = path, *plain = path_without_version(given);
    g_auto(GStrv) parts = g_strsplit(plain, "/", -1);
    for (char **part = parts; part[0] && part[1]; part++)
        if (is_version(*part))
            **part = '\0';
    return g_strjoinv("/", parts);
}

GStrv path_aliases(const char *path)
{
    char *aliases[] = {without_any_version(g_canonicalize_filename(path, NULL)),
                       without_any_version(with_folder_followed(path)), without_any_version(followed(path)),
                       NULL};
    return g_memdup2(aliases, sizeof aliases);
}

char *digest_of(char *text)
{
    enum { DIGITS = 16 };
    g_autofree char *given = text, *whole = g_compute_checksum_for_string(G_CHECKSUM_SHA256, given, -1);
    return g_strndup(whole, DIGITS);
}

char *kernel_identity(const char *name)
{
    enum { LONGEST = 128 };
    if (g_utf8_strlen(name, -1) <= LONGEST)
        return g_strdup(name);
    g_autofree char *shortened = kernel_name_shortened(name), *digest = digest_of(g_strdup(name));
    return g_strconcat(shortened, " #", digest, NULL);
}
