/* The standard shapes of litmus test, over ways to synchronise, scopes, address spaces and modes. Each asks
 * for an outcome that its language forbids. */
#pragma once

#include <glib.h>

struct shape_test {
    char *name;
    GBytes *text;
};

/* An array of struct shape_test, which owns them. */
GArray *litmus_shapes(void);
