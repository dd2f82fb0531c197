#include "sim/rules.h"

const struct rule *const run_rules[] = {NULL};
