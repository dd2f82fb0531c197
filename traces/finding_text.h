/* Findings and problems in the form that compilers use. */
#pragma once

#include "base/problem.h"
#include "traces/finding.h"

/* What to say at the place's `origin_file`. */
const char *place_origin_words(const struct place *place);

void finding_write_text(const struct finding *finding, bool colour, GString *out);
void problems_write_text(const struct problems *problems, bool colour, GString *out);
