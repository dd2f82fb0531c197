/* One frame as a list of shapes, and of the things that the pointer can be over. Lengths are in points, which
 * are pixels at scale 1. */
#pragma once

#include "viz/theme.h"

struct point {
    float x, y;
};

struct box {
    float x, y, width, height;
};

static inline float box_right(struct box box)
{
    return box.x + box.width;
}

static inline float box_bottom(struct box box)
{
    return box.y + box.height;
}

static inline float box_middle(struct box box)
{
    return box.y + box.height / 2;
}

static inline struct box box_inset(struct box box, float x, float y)
{
    return (struct box){box.x + x, box.y + y, box.width - 2 * x, box.height - 2 * y};
}

static inline bool box_holds(struct box box, struct point point)
{
    return point.x >= box.x && point.x < box_right(box) && point.y >= box.y && point.y < box_bottom(box);
}

/* Its width or height is not positive if they do not meet. */
static inline struct box box_intersect(struct box a, struct box b)
{
    float x = MAX(a.x, b.x), y = MAX(a.y, b.y);
    return (struct box){x, y, MIN(box_right(a), box_right(b)) - x, MIN(box_bottom(a), box_bottom(b)) - y};
}

static inline bool box_is_empty(struct box box)
{
    return box.width <= 0 || box.height <= 0;
}

/* How wide characters are. */
struct metrics {
    float (*advance)(void *context, enum font font, gunichar character);
    void *context;
};

enum shape_kind { SHAPE_BOX, SHAPE_LINE, SHAPE_TRIANGLE, SHAPE_TEXT };

struct scene_shape {
    enum shape_kind kind;
    uint32_t colour;
    struct box box; /* For a line or triangle, what it is clipped to. */
    union {
        float radius;
        struct {
            struct point points[3];
            float thickness;
        };
        struct {
            const char *text;
            enum font font;
        };
    };
};

/* Drawn in this order, so that no arrow strikes out a label. */
enum layer { LAYER_BASE, LAYER_LINKS, LAYER_LABELS, LAYER_OVERLAY, LAYER_COUNT };

enum item_kind {
    ITEM_NONE,
    /* `index` is into one of the wave's arrays. */
    ITEM_SLICE,
    ITEM_OPERATION,
    ITEM_WAIT,
    ITEM_BARRIER,
    ITEM_NOTE,
    ITEM_COUNTER, /* `index` is the counter. */
    ITEM_WAVE,
    ITEM_GROUP, /* `wave` is any of its waves. */
    /* `index` is into the trace's rows: for a heading, the first of its group. */
    ITEM_ROW,
    ITEM_HEADING,
    ITEM_FINDING,
    ITEM_LINE,
    ITEM_SEARCH,
    ITEM_HELP,
};

/* Something on show. */
struct item {
    enum item_kind kind;
    uint32_t pane, wave, index;
};

struct hit {
    struct box box;
    struct item item;
};

/* Shapes are added by the ten thousand, so they are not in a GArray. */
struct scene_shapes {
    struct scene_shape *at;
    size_t count, capacity;
};

struct scene {
    struct metrics metrics;
    struct scene_shapes layers[LAYER_COUNT];
    GArray *hits;
    GArray *obstacles; /* struct box: links that labels should keep clear of. */
    GStringChunk *strings;
    /* What is added goes to this layer, and is cut to this box. Text goes to LAYER_LABELS at least. */
    enum layer layer;
    struct box clip;
};

void scene_init(struct scene *scene, struct metrics metrics);
void scene_empty(struct scene *scene);
void scene_clear(struct scene *scene);

void scene_box(struct scene *scene, struct box box, uint32_t colour);
void scene_rounded(struct scene *scene, struct box box, float radius, uint32_t colour);
/* Within the box. */
void scene_outline(struct scene *scene, struct box box, float thickness, uint32_t colour);
/* Dashes along the longer side of a thin box. */
void scene_dashes(struct scene *scene, struct box box, uint32_t colour);
void scene_triangle(struct scene *scene, struct point a, struct point b, struct point c, uint32_t colour);
void scene_diamond(struct scene *scene, struct point centre, float radius, uint32_t colour);
/* It leaves and arrives vertically, and its head touches `to`. It is an obstacle. */
void scene_arrow(struct scene *scene, struct point from, struct point to, float thickness, uint32_t colour);

void scene_add_obstacle(struct scene *scene, struct box box);
void scene_add_hit(struct scene *scene, struct box box, struct item item);
/* The last that was added there. */
struct item scene_item_at(const struct scene *scene, struct point point);

/* For label.c. */
struct scene_shape *scene_add(struct scene *scene, enum layer layer, enum shape_kind kind, struct box box,
                              uint32_t colour);
