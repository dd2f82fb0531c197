/* The state of the viewer: one or two traces on a shared axis, and where the user is looking. */
#pragma once

#include "viz/axis.h"
#include "viz/pane.h"

enum { MAX_PANES = 2, VIEW_MIN_WIDTH = 480, VIEW_MIN_HEIGHT = 360 };

/* The tallest default picture: of an overview, and of waves that are each there to be read. */
enum { DEFAULT_WIDTH = 1600, TALLEST_PNG = 1200, TALLEST_EXPANDED_PNG = 4000 };

/* What the user asked for on the command line. Zero leaves each to the viewer. */
struct view_settings {
    uint64_t start, end;
    bool is_linear;  /* No folds. */
    bool expand_all; /* Counters and operations for every wave. */
};

/* Likewise. */
struct picture_size {
    int width, height; /* In points. */
    double scale;
};

/* Where the parts of the picture are. `plot` is the span of the axis; only its x and width count. */
struct view_frame {
    struct box header, card, overview, ruler, plot, side, legend;
};

enum drag { DRAG_NONE, DRAG_UNDECIDED, DRAG_PAN, DRAG_MEASURE, DRAG_OVERVIEW };

struct view {
    struct pane panes[MAX_PANES];
    unsigned pane_count;
    struct metrics metrics;
    float width, height;
    struct view_frame frame;
    bool is_interactive; /* A window, as opposed to a picture, which has no use for buttons and hints. */

    struct axis axis;
    bool is_linear;
    double left, right; /* Positions on the axis. */

    struct item selection;
    /* Counted on through the panes; -1 for none. */
    int finding, stall;
    uint64_t measured_from, measured_to; /* Equal if nothing is measured. */
    GString *search;
    bool is_searching, shows_help;

    struct point pointer; /* Negative if it is outside. */
    enum drag drag;
    struct point drag_origin;
};

/* The traces must outlive the view. Follow with view_resize and navigate_open, unless only the axis is
 * wanted. */
void view_init(struct view *view, struct trace *const *traces, unsigned count,
               const struct view_settings *settings);
void view_clear(struct view *view);
/* False, with an error, if the range in the settings misses the traces. */
bool view_check_range(const struct view *view, const struct view_settings *settings, GError **error);

/* For a view that will not move: keeps only the rows that have something in it. */
void view_freeze(struct view *view);

/* In frame.c. Lays the parts out, for a new size or a new card. */
void view_resize(struct view *view, float width, float height);
/* The height at which a picture of the current width has no need to scroll. */
float view_natural_height(const struct view *view);

float view_x(const struct view *view, double time);
double view_time(const struct view *view, float x);

void view_show_positions(struct view *view, double left, double right);
void view_show_times(struct view *view, double start, double end);
/* A factor above 1 zooms in. What is at `x` stays there. */
void view_zoom(struct view *view, double factor, float x);
void view_pan(struct view *view, float points);
/* Call after changing which waves are expanded or hidden, or `is_linear`. The same times stay in view. */
void view_rebuild(struct view *view);

/* The finding on show and the pane that it is in; NULL if there is none. */
const struct trace_finding *view_finding(const struct view *view, const struct pane **pane);
unsigned view_finding_count(const struct view *view);
/* The first weak step of a witness; ITEM_NONE if there is none. */
struct item view_weak_step(const struct view *view);
