/* Findings and problems in the form that compilers use. */
#pragma once

#include "base/problem.h"
#include "traces/finding.h"

/* What to say at the place's `origin_file`. */
const char *place_origin_words(const struct place *place);

void finding_write_text(const struct finding *finding, bool colour, GString *out);
/* One note that points to it, for a finding like one that was just shown. */
void finding_write_mention(const struct finding *finding, bool colour, GString *out);
/* What a heading says after the severity. */
void finding_write_message(const struct finding *finding, GString *out);
void problems_write_text(const struct problems *problems, bool colour, GString *out);
