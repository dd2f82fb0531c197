/* Check tests that register themselves, so that no list of them is kept by hand. */
#pragma once

#include "isa/program.h"

#include <check.h>

void unit_register(const TTest *test, int iterations);

/* A test that runs once for each `_i` below `iterations`. Follow it with the body in braces. */
#define LOOP_TEST(name, iterations)                                \
    static void name##_body(int _i);                               \
    START_TEST(name)                                               \
    {                                                              \
        name##_body(_i);                                           \
    }                                                              \
    END_TEST                                                       \
    __attribute__((constructor)) static void name##_register(void) \
    {                                                              \
        unit_register(name, (iterations));                         \
    }                                                              \
    static void name##_body(G_GNUC_UNUSED int _i)

#define TEST(name) LOOP_TEST(name, 1)

/* Reads assembly that must be well formed. A NULL target is the default one. */
struct program *unit_program(const char *target, const char *text);
