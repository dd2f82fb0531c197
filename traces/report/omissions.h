/* Words for the code that was found and not read. */
#pragma once

#include "isa/omission.h"

/* One for each reason that leaves the result undecided, over all files: a list of struct omission, each with
 * its first file, and with a whole sentence as its `reason`. The caller frees it. */
GArray *omissions_undecided(const GArray *omissions);
/* Appends a sentence on what was left out harmlessly, if anything was. It holds no text of the user's. */
void omissions_describe_rest(const GArray *omissions, GString *out);
