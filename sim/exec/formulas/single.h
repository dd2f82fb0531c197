/* Shortcuts for f32, in the host's own arithmetic. They round to nearest and keep denormals. */
#pragma once

#include "sim/exec/formulas/formula.h"

shortcut single_add, single_subtract, single_multiply, single_fused, single_compare, single_extreme;
