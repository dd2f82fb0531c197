#include "sim/rules.h"

const struct rule *const litmus_rules[] = {NULL};
