/* The standard shapes of litmus test, over ways to synchronise, scopes, address spaces and modes. Each asks
 * for an outcome that its language forbids. */
#pragma once

#include "isa/target.h"

struct shape_test {
    char *name;
    GBytes *text;
};

/* An array of struct shape_test, which owns them. `target` may be NULL. */
GArray *litmus_shapes(const struct target *target);
