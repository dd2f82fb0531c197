/* Metadata as a tree of maps, lists and scalars, whichever way it was stored. */
#pragma once

#include "isa/program.h"

#include <cJSON.h>

/* A list of documents, since a linked file may have one from each of its objects. YAML scalars stay strings.
 * NULL, with `complaint` set to a static string, if the metadata is malformed. `keys`, which ends with NULL,
 * names all that is wanted of each kernel; if it is NULL, everything is. */
cJSON *metadata_tree(enum metadata_format format, struct span bytes, const char *const *keys,
                     const char **complaint);
