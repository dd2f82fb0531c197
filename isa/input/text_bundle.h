/* The offload bundle that `hipcc -S` writes: host and device assembly between marker lines. */
#pragma once

#include "base/text.h"

bool text_bundle_recognises(struct span text);

/* Takes the next part for an AMD GPU off the front of `rest`, and returns its target, which the caller frees.
 * NULL at the end. A part that is not closed runs to the end of the text. */
char *text_bundle_next(struct span *rest, struct span *part);
