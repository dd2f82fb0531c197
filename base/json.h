/* Reading a small JSON file that a person may have edited. */
#pragma once

#include "base/problem.h"

#include <cJSON.h>

/* NULL, with a located problem, if the bytes are not one JSON value. The caller deletes the result. */
cJSON *json_parse_file(const char *path, GBytes *bytes, struct problems *problems);
/* False, with a problem, if a file of this size would be refused. */
bool json_fits(size_t size, const char *path, struct problems *problems);
