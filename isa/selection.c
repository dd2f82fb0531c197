#include "isa/selection.h"

bool patterns_match(const char *const *patterns, const char *name)
{
    while (patterns && *patterns && !g_pattern_match_simple(*patterns, name))
        patterns++;
    return patterns && *patterns;
}

/* Demanglers differ in their spaces. */
static bool starts_with_name(const char *title, const char *name)
{
    for (;; title++, name++) {
        title += strspn(title, " ");
        name += strspn(name, " ");
        if (!*name)
            return strchr("<(", *title);
        if (*title != *name)
            return false;
    }
}

static bool title_has_name(const char *title, const char *name)
{
    /* The stars of "scale(float*)" are no wildcards. */
    bool is_pattern =
        strpbrk(name, "*?") && (!g_str_has_suffix(name, ")") || strstr(name, "(*") || *name == '*');
    int depth = 0;
    for (const char *at = title; *at; at++) {
        bool starts_name = at == title || (depth == 0 && (at[-1] == ' ' || at[-1] == ':'));
        if (starts_name && (starts_with_name(at, name) || (is_pattern && g_pattern_match_simple(name, at))))
            return true;
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
    }
    return false;
}

bool function_is_called(const struct function *function, const char *name)
{
    /* Profilers and metadata name a kernel by its descriptor. */
    size_t length = strlen(function->name);
    if (!strncmp(name, function->name, length) &&
        (!name[length] || g_str_equal(name + length, DESCRIPTOR_SUFFIX)))
        return true;
    return *name && (g_pattern_match_simple(name, function->name) ||
                     title_has_name(function->demangled ? function->demangled : function->title, name));
}

bool function_matches_any(const struct function *function, const char *const *patterns)
{
    while (patterns && *patterns && !function_is_called(function, *patterns))
        patterns++;
    return patterns && *patterns;
}

/* Without empty parts and ".", which say nothing. */
static GStrv parts_of(const char *path)
{
    GStrv parts = g_strsplit(path, "/", 0);
    size_t kept = 0;
    for (char **part = parts; *part; part++) {
        char *name = g_steal_pointer(part);
        if (*name && !g_str_equal(name, "."))
            parts[kept++] = name;
        else
            g_free(name);
    }
    return parts;
}

static bool path_matches(const char *path, size_t root_length, const char *pattern)
{
    bool has_slash = strchr(pattern, '/');
    g_auto(GStrv) parts = parts_of(has_slash ? path : path + root_length), wanted = parts_of(pattern);
    g_autofree char *plain = g_strjoinv("/", wanted);
    for (char **first = parts; *first; first++) {
        g_autoptr(GString) run = g_string_new(NULL);
        for (char **last = first; *last && (has_slash || last == first); last++) {
            g_string_append(g_string_append(run, last == first ? "" : "/"), *last);
            if (g_pattern_match_simple(plain, run->str))
                return true;
        }
    }
    return false;
}

bool path_matches_any(const char *path, size_t root_length, const char *const *patterns)
{
    while (patterns && *patterns && !path_matches(path, root_length, *patterns))
        patterns++;
    return patterns && *patterns;
}
