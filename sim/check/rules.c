#include "sim/rules.h"

const struct rule *const check_rules[] = {NULL};
