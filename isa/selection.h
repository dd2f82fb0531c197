/* The patterns of --kernel and --exclude, in which * and ? are wildcards. Lists end with NULL, and may be
 * NULL. */
#pragma once

#include "isa/program.h"

bool patterns_match(const char *const *patterns, const char *name);

/* Whether `name` is its symbol, its demangled name, or a part of that such as "scale" or "ns::scale<int>" for
 * "void ns::scale<int>(int*)". It may have the wildcards * and ?. */
bool function_is_called(const struct function *function, const char *name);
bool function_matches_any(const struct function *function, const char *const *patterns);
/* With no `wanted`, every function is. */
static inline bool function_is_selected(const struct function *function, const char *const *wanted,
                                        const char *const *excluded)
{
    return (!wanted || function_matches_any(function, wanted)) && !function_matches_any(function, excluded);
}

/* A pattern with no slash matches the name of the file, or of a folder that it is in after the first
 * `root_length` bytes of its path. One with a slash matches any run of whole parts of the path. */
bool path_matches_any(const char *path, size_t root_length, const char *const *patterns);
