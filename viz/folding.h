/* Which lines of assembly are left out of the view: directives, and what only they or a debugger need. */
#pragma once

#include "base/text.h"

/* Start each file with a zeroed one. */
struct folding {
    bool is_in_data, is_after_fold;
};

/* Call it for each line in turn. One that holds an instruction which ran is never folded. */
bool folding_hides(struct folding *folding, struct span line, bool has_statement);
