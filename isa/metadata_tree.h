/* Metadata as a tree of maps, lists and scalars, whichever way it was stored. */
#pragma once

#include "isa/program.h"

#include <cJSON.h>

/* NULL, with `complaint` set to a static string, if the metadata is malformed. YAML scalars stay strings. */
cJSON *metadata_tree(enum metadata_format format, struct span bytes, const char **complaint);
