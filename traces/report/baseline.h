/* Findings that a project has accepted for now. They are known by what they say and not by their line, so a
 * baseline survives edits elsewhere. */
#pragma once

#include "base/problem.h"
#include "traces/finding.h"

struct baseline;

/* An empty one. Files are named relative to the folder of `path`, where it is or will be stored. */
struct baseline *baseline_new(const char *path);
/* NULL after a problem. */
struct baseline *baseline_parse(const char *path, GBytes *bytes, struct problems *problems);
void baseline_free(struct baseline *baseline);

void baseline_add(struct baseline *baseline, const struct finding *finding);
/* Uses up one entry like the finding, if there is one left. */
bool baseline_take(struct baseline *baseline, const struct finding *finding);

/* The file's text. The caller frees it. */
GString *baseline_format(const struct baseline *baseline);
