/* Selecting things, and going to the next one of a kind. A `direction` is 1 or -1, and the ends wrap. */
#pragma once

#include "viz/view.h"

/* Goes to what is most worth seeing, or to the range in the settings. */
void navigate_open(struct view *view, const struct view_settings *settings);

/* Selects an item of the timeline and shows its line, or selects a line and shows an execution of it. */
void navigate_select(struct view *view, struct item item);
/* The statement that an item of the timeline belongs to, or TRACE_NONE. */
uint32_t navigate_statement_of(const struct view *view, struct item item);

/* `index` counts on through the panes. */
void navigate_to_finding(struct view *view, int index);
void navigate_step_finding(struct view *view, int direction);
/* Through the lines that stalled, the costliest first, to the longest stall of each. */
void navigate_step_stall(struct view *view, int direction);

/* Marks the lines that hold the text of the search, whatever its case. */
void navigate_update_search(struct view *view);
/* To another execution of a line that was found or, with no search, of the selected line. */
void navigate_step_match(struct view *view, int direction);
