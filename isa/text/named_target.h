/* Finds the directives that name a target, without reading the text. */
#pragma once

#include "isa/target.h"

/* What the next directive that names a target says, with `rest` moved past it. Its start is NULL at the end.
 */
struct span assembly_next_target(struct span *rest);
/* The target that a directive in the text names; NULL if there is none, or it is not known. */
const struct target *assembly_named_target(struct span text);
