/* What the pointer and the keys do. */
#pragma once

#include "viz/view.h"

/* Keys that have no character. */
enum key {
    KEY_LEFT = 0x110000,
    KEY_RIGHT,
    KEY_UP,
    KEY_DOWN,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN,
    KEY_HOME,
    KEY_ENTER,
    KEY_SHIFT_ENTER,
    KEY_BACKSPACE,
    KEY_ESCAPE,
};

/* `key` is a character or an enum key. Returns false if it means to quit. */
bool input_key(struct view *view, gunichar key);

/* These act where the pointer was last moved to. `scene` is what the user sees. */
void input_move(struct view *view, struct point point);
void input_press(struct view *view, bool measures);
void input_release(struct view *view, const struct scene *scene);
/* In notches: `up` is away from the user. `scrolls` moves the rows instead of zooming. */
void input_wheel(struct view *view, float right, float up, bool scrolls);

/* For the help: each is what to do, and what it does. The list ends with NULLs. */
extern const struct binding {
    const char *action, *effect;
} input_bindings[];
