/* One trace in the view: its rows from top to bottom, and what the user has opened and marked. Waves are
 * named by their index in the trace. */
#pragma once

#include "viz/scene.h"
#include "viz/summary.h"

enum {
    LANE_HEIGHT = 32,
    NOTE_HEIGHT = 20,
    FLAG_HEIGHT = 22,
    WAVE_HEIGHT = 24,
    LINE_HEIGHT = 17,
    ROW_PADDING = 4
};

enum row_kind {
    ROW_GROUP,
    ROW_FLAGS,
    ROW_WAVE,
    ROW_OPERATIONS,
    ROW_COUNTER,
    ROW_NOTES,
    /* These belong to no wave. */
    ROW_HEADING,
    ROW_BARS
};

struct pane_row {
    enum row_kind kind;
    uint32_t wave;  /* For a group, its first; TRACE_NONE if there is none. */
    uint32_t index; /* The counter; for a group, how many waves it has; else one of the trace's rows. */
    double top;     /* From that of the first row. */
    float height;
};

struct wave_state {
    bool is_expanded;
    bool is_hidden;        /* Its CU is collapsed. */
    uint32_t row;          /* That of its instructions, or of its CU if it is hidden. */
    uint32_t above, below; /* The next shown waves of its workgroup, or TRACE_NONE. */
};

/* The assembly, or the user's source. */
struct code_column {
    uint32_t top; /* Among the side's lines. */
    struct box box;
};

struct pane {
    const struct trace *trace;
    struct summary *summary;
    struct wave_state *waves;
    bool *is_closed; /* By the trace's row that is the first of a group. */
    GArray *rows;    /* struct pane_row */
    double height;
    /* The finding on show, or NULL. Its waves get flags, and come first so as to be seen together. */
    const struct trace_finding *finding;

    /* Rows are made for these times. A view that cannot move narrows them, and so drops idle rows. */
    double start, end;

    uint32_t selected_line; /* Or TRACE_NONE. */
    bool *matches;          /* By line: whether the search finds it. */
    double scroll;
    struct code_column columns[SIDE_COUNT];
    struct box title_box, rows_box;
};

void pane_init(struct pane *pane, const struct trace *trace);
void pane_clear(struct pane *pane);

/* Call after changing `waves` or `finding`. */
void pane_build_rows(struct pane *pane);
/* Collapses or opens the CU that a wave is on. */
void pane_hide_group(struct pane *pane, uint32_t wave, bool hidden);

static inline const struct pane_row *pane_row(const struct pane *pane, uint32_t index)
{
    return &g_array_index(pane->rows, struct pane_row, index);
}

static inline const struct trace_wave *pane_wave(const struct pane *pane, uint32_t index)
{
    return pane->trace->waves->pdata[index];
}

/* How many of the shown finding's points are on the wave. */
unsigned pane_count_flags(const struct pane *pane, uint32_t wave);
/* The first row that reaches below `y`. */
uint32_t pane_row_below(const struct pane *pane, double y);
/* Whether the line, or the one that it was compiled from, is selected; or else is found. */
bool pane_line_is_sought(const struct pane *pane, uint32_t line, bool by_search);
/* Either, for the statement's line. */
bool pane_is_marked(const struct pane *pane, uint32_t statement);

/* These keep the scroll positions within bounds. */
void pane_scroll(struct pane *pane, double points);
void pane_scroll_source(struct pane *pane, enum code_side side, int64_t lines);
void pane_reveal_wave(struct pane *pane, uint32_t wave);
/* And the line that it was compiled from. */
void pane_reveal_line(struct pane *pane, uint32_t line);
/* Both lines if they fit, and `line` in any case. */
void pane_centre_lines(struct pane *pane, uint32_t line, uint32_t other);
uint32_t pane_source_capacity(const struct pane *pane, enum code_side side);
void pane_expand_wave(struct pane *pane, uint32_t wave);
/* Opens the waves that the finding is on. Their rows must then be built again. */
void pane_expand_finding(struct pane *pane, const struct trace_finding *finding);
