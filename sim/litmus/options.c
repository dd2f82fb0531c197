#include "sim/litmus/options.h"

const char *const model_switch_names[] = {"ack-at-l0",    "early-l0",   "wb-early", "lds-early",
                                          "sys-overtake", "gl1-buffer", NULL};

char *litmus_target_objection(const struct target *target)
{
    return target->family == FAMILY_GFX120X
               ? NULL
               : g_strdup_printf("litmus models gfx1200 and gfx1201, and not %s", target->name);
}
