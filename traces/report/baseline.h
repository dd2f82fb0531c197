/* Findings that a project has accepted for now. They are known by what they say and not by their line, so a
 * baseline survives edits elsewhere. Kernels may be recorded or matched on several threads at once. */
#pragma once

#include "base/problem.h"
#include "traces/finding.h"

struct baseline;

/* An empty one. Files are named relative to the folder of `path`, where it is or will be stored. */
struct baseline *baseline_new(const char *path);
/* NULL after a problem. */
struct baseline *baseline_parse(const char *path, GBytes *bytes, struct problems *problems);
void baseline_free(struct baseline *baseline);

/* Format 1 has only the first of the places that one missing wait shows at. */
bool baseline_has_every_place(const struct baseline *baseline);

/* `findings` are those of one kernel. Notes are left out. */
void baseline_record(struct baseline *baseline, const GPtrArray *findings);
/* Those that it accepts, in a list that does not own them. */
GPtrArray *baseline_match(const struct baseline *baseline, const GPtrArray *findings);

/* The file's text. The caller frees it. */
GString *baseline_format(const struct baseline *baseline);
