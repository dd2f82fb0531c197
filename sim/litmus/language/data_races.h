/* Looks for a data race in a C or OpenCL test by the rules of its own language, whatever the GPU would do. */
#pragma once

#include "sim/litmus/language/machine.h"

struct language_race language_find_race(const struct litmus_test *test, const struct litmus_options *options);
