#include "viz/input.h"

#include "viz/navigate.h"

#include <math.h>

enum { DRAG_THRESHOLD = 4, SCROLL_STEP = 48, LINES_PER_NOTCH = 3, LONGEST_SEARCH = 80 };
static const double WHEEL_ZOOM = 1.3, KEY_ZOOM = 1.6;

const struct binding input_bindings[] = {
    {"wheel, + -", "Zoom"},
    {"drag, arrow keys", "Pan and scroll; so does Shift + wheel"},
    {"0, Home", "Show the whole trace"},
    {"click", "Select an instruction, an operation or a source line"},
    {"Shift + drag", "Measure; so does dragging on the ruler, or with the right button"},
    {"n, N", "Next or previous violation"},
    {"l, L", "Next or previous long stall, the costliest line first"},
    {"/", "Search the code"},
    {"Enter, Shift + Enter", "Next or previous execution of what is found or selected"},
    {"click a name", "Expand or collapse a wave or a group"},
    {"e, c", "Expand or collapse every wave"},
    {"f", "Fold idle stretches, or show time evenly"},
    {"Esc", "Clear the search, measurement and selection"},
    {"?", "Show or hide this help"},
    {"q", "Quit"},
    {NULL, NULL},
};

/* The one that the pointer is level with. */
static struct pane *pointed_pane(struct view *view, struct point point)
{
    struct pane *last = &view->panes[view->pane_count - 1];
    return point.y >= last->title_box.y ? last : &view->panes[0];
}

static void expand_all(struct view *view, bool expanded)
{
    for (unsigned i = 0; i < view->pane_count; i++)
        for (unsigned wave = 0; wave < view->panes[i].trace->waves->len; wave++) {
            view->panes[i].waves[wave].is_expanded = expanded;
            view->panes[i].waves[wave].is_hidden = false;
        }
    view_rebuild(view);
}

static void dismiss(struct view *view)
{
    if (view->shows_help) {
        view->shows_help = false;
        return;
    }
    view->is_searching = false;
    view->measured_to = view->measured_from;
    g_string_truncate(view->search, 0);
    navigate_update_search(view);
    navigate_select(view, (struct item){ITEM_NONE});
}

static void edit_search(struct view *view, gunichar key)
{
    GString *search = view->search;
    if (key == KEY_BACKSPACE && search->len)
        g_string_truncate(search, g_utf8_prev_char(search->str + search->len) - search->str);
    else if (key != KEY_BACKSPACE && search->len < LONGEST_SEARCH && g_unichar_isprint(key))
        g_string_append_unichar(search, key);
    navigate_update_search(view);
}

static void start_search(struct view *view)
{
    view->is_searching = true;
    g_string_truncate(view->search, 0);
    navigate_update_search(view);
}

/* Returns whether the key was one of those that move the view. */
static bool move_by_key(struct view *view, gunichar key)
{
    struct pane *pane = pointed_pane(view, view->pointer);
    struct box plot = view->frame.plot;
    float anchor = view->pointer.x >= plot.x && view->pointer.x < box_right(plot) ? view->pointer.x
                                                                                  : plot.x + plot.width / 2;
    if (key == '+' || key == '=' || key == 'w')
        view_zoom(view, KEY_ZOOM, anchor);
    else if (key == '-' || key == 's')
        view_zoom(view, 1 / KEY_ZOOM, anchor);
    else if (key == KEY_LEFT || key == 'a')
        view_pan(view, -plot.width / 8);
    else if (key == KEY_RIGHT || key == 'd')
        view_pan(view, plot.width / 8);
    else if (key == KEY_UP || key == KEY_DOWN)
        pane_scroll(pane, key == KEY_UP ? -SCROLL_STEP : SCROLL_STEP);
    else if (key == KEY_PAGE_UP || key == KEY_PAGE_DOWN)
        pane_scroll(pane, key == KEY_PAGE_UP ? -pane->rows_box.height : pane->rows_box.height);
    else if (key == '0' || key == KEY_HOME)
        view_show_times(view, view->axis.start, view->axis.end);
    else
        return false;
    return true;
}

static void command_by_key(struct view *view, gunichar key)
{
    switch (key) {
    case 'n':
    case 'N':
        navigate_step_finding(view, key == 'n' ? 1 : -1);
        break;
    case 'l':
    case 'L':
        navigate_step_stall(view, key == 'l' ? 1 : -1);
        break;
    case KEY_ENTER:
    case KEY_SHIFT_ENTER:
        view->is_searching = false;
        navigate_step_match(view, key == KEY_ENTER ? 1 : -1);
        break;
    case '/':
        start_search(view);
        break;
    case 'e':
    case 'c':
        expand_all(view, key == 'e');
        break;
    case 'f':
        view->is_linear = !view->is_linear;
        view_rebuild(view);
        break;
    case '?':
    case 'h':
        view->shows_help = !view->shows_help;
        break;
    case KEY_ESCAPE:
        dismiss(view);
        break;
    default:
        break;
    }
}

bool input_key(struct view *view, gunichar key)
{
    if (view->is_searching && (key < KEY_LEFT || key == KEY_BACKSPACE))
        edit_search(view, key);
    else if (key == 'q')
        return false;
    else if (!move_by_key(view, key))
        command_by_key(view, key);
    return true;
}

static uint64_t nearest_time(const struct view *view, float x)
{
    return (uint64_t)round(CLAMP(view_time(view, x), view->axis.start, view->axis.end));
}

/* The overview shows time evenly. */
static void centre_on_overview(struct view *view, float x)
{
    double fraction = CLAMP((x - view->frame.plot.x) / view->frame.plot.width, 0, 1);
    double centre =
        axis_position(&view->axis, view->axis.start + fraction * (view->axis.end - view->axis.start));
    double half = (view->right - view->left) / 2;
    view_show_positions(view, centre - half, centre + half);
}

void input_move(struct view *view, struct point point)
{
    struct point from = view->pointer;
    view->pointer = point;
    if (view->drag == DRAG_UNDECIDED &&
        hypotf(point.x - view->drag_origin.x, point.y - view->drag_origin.y) >= DRAG_THRESHOLD) {
        view->drag = view->drag_origin.x < box_right(view->frame.plot) ? DRAG_PAN : DRAG_NONE;
        from = view->drag_origin;
    }
    if (view->drag == DRAG_PAN) {
        view_pan(view, from.x - point.x);
        pane_scroll(pointed_pane(view, view->drag_origin), from.y - point.y);
    } else if (view->drag == DRAG_MEASURE) {
        view->measured_to = nearest_time(view, point.x);
    } else if (view->drag == DRAG_OVERVIEW) {
        centre_on_overview(view, point.x);
    }
}

void input_press(struct view *view, bool measures)
{
    view->drag_origin = view->pointer;
    if (box_holds(view->frame.overview, view->pointer)) {
        view->drag = DRAG_OVERVIEW;
        centre_on_overview(view, view->pointer.x);
    } else if (measures || box_holds(view->frame.ruler, view->pointer)) {
        view->drag = DRAG_MEASURE;
        view->measured_from = view->measured_to = nearest_time(view, view->pointer.x);
    } else {
        view->drag = DRAG_UNDECIDED;
    }
}

static void click(struct view *view, struct item item)
{
    struct pane *pane = &view->panes[item.pane];
    view->is_searching = false;
    if (view->shows_help || item.kind == ITEM_HELP) {
        view->shows_help = !view->shows_help;
    } else if (item.kind == ITEM_SEARCH) {
        start_search(view);
    } else if (item.kind == ITEM_WAVE) {
        pane->waves[item.wave].is_expanded = !pane->waves[item.wave].is_expanded;
        view_rebuild(view);
    } else if (item.kind == ITEM_GROUP) {
        pane_hide_group(pane, item.wave, !pane->waves[item.wave].is_hidden);
        view_rebuild(view);
    } else if (item.kind == ITEM_HEADING) {
        pane->is_closed[item.index] = !pane->is_closed[item.index];
        view_rebuild(view);
    } else if (item.kind == ITEM_FINDING) {
        navigate_to_finding(view, (int)(item.index + (item.pane ? view->panes[0].trace->findings->len : 0)));
    } else {
        navigate_select(view, item);
    }
}

void input_release(struct view *view, const struct scene *scene)
{
    if (view->drag == DRAG_UNDECIDED)
        click(view, scene_item_at(scene, view->drag_origin));
    view->drag = DRAG_NONE;
}

void input_wheel(struct view *view, float right, float up, bool scrolls)
{
    struct pane *pane = pointed_pane(view, view->pointer);
    bool is_on_user = box_holds(pane->columns[SIDE_USER].box, view->pointer);
    if (box_holds(view->frame.side, view->pointer))
        pane_scroll_source(pane, is_on_user ? SIDE_USER : SIDE_ASSEMBLY, lroundf(-up * LINES_PER_NOTCH));
    else if (scrolls || view->pointer.x < view->frame.plot.x)
        pane_scroll(pane, -up * SCROLL_STEP);
    else
        view_zoom(view, pow(WHEEL_ZOOM, up), view->pointer.x);
    view_pan(view, right * SCROLL_STEP);
}
