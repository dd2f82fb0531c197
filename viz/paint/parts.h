/* The painters of the picture's parts. */
#pragma once

#include "viz/label.h"
#include "viz/view.h"
#include "viz/words.h"

enum { PADDING = 14, SOURCE_HEADING_HEIGHT = 46, BAR_INSET = 3 };

/* Where a row of one pane is being painted. */
struct painter {
    struct scene *scene;
    const struct view *view;
    const struct pane *pane;
    uint32_t pane_index;
    double start, end; /* The times in view. */
    struct box area;   /* The visible part of the pane's plot. */

    const struct pane_row *row;
    struct box box; /* The row's part of the plot, visible or not. */
    const struct trace_wave *wave;
    const struct wave_summary *summary;
};

/* Aims the painter at one of the pane's rows. */
void painter_enter_row(struct painter *painter, uint32_t row);
/* The same for the row of a wave's instructions, giving the box that they fill. Empty if the wave is hidden.
 */
struct box painter_enter_wave(struct painter *painter, uint32_t wave);
struct item painter_item(const struct painter *painter, enum item_kind kind, uint32_t index);
bool painter_has_selected(const struct painter *painter, enum item_kind kind, uint32_t index);
/* The part of the row between two times. */
struct box painter_span(const struct painter *painter, uint64_t start, uint64_t end);
/* Writes the first of some wordings that fits in `room` and is clear of every link. */
#define PAINTER_LABEL(painter, room, pen, ...)                                                     \
    LABEL_CHOOSE((painter)->scene, label_clear_room((painter)->scene, room, (pen).alignment), pen, \
                 __VA_ARGS__)
const struct trace_statement *painter_statement(const struct painter *painter, uint32_t statement);

void paint_header(const struct view *view, struct scene *scene);
void paint_pane_title(const struct painter *painter);
float card_height(const struct view *view);
void paint_card(const struct view *view, struct scene *scene);
float legend_height(const struct view *view);
void paint_legend(const struct view *view, struct scene *scene);
void paint_overview(const struct view *view, struct scene *scene);
void paint_ruler(const struct view *view, struct scene *scene);
/* The ruler's ticks and folds, carried down through the clip box. */
void paint_grid(const struct view *view, struct scene *scene);
void paint_measurement(const struct view *view, struct scene *scene);

void paint_rows(struct painter *painter);
void paint_slices(const struct painter *painter);
void paint_operations(const struct painter *painter);
void paint_bars(const struct painter *painter);
void paint_counter(const struct painter *painter);
void paint_notes(const struct painter *painter);
/* The bar of one of a wave's operations; empty if they are not on show. It moves the painter. */
struct box operation_bar(struct painter *painter, uint32_t wave, uint32_t operation);

/* These join rows, and move the painter. */
void paint_releases(struct painter *painter, uint32_t wave);
void paint_barriers(struct painter *painter, uint32_t wave);
void paint_violations(struct painter *painter);

float source_natural_width(const struct view *view);
void paint_source(const struct painter *painter);

void paint_tooltip(const struct view *view, struct scene *scene);
void paint_help(const struct view *view, struct scene *scene);
