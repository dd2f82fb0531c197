#include "sim/litmus/options.h"

const char *const model_switch_names[] = {"ack-at-l0",    "early-l0",   "wb-early",          "lds-early",
                                          "sys-overtake", "gl1-buffer", "ordered-cache-ops", NULL};

char *litmus_target_objection(const struct target *target)
{
    return target_is_gfx12(target)
               ? NULL
               : g_strdup_printf("litmus models gfx1200, gfx1201, gfx1250 and gfx1251, and not %s",
                                 target->name);
}
