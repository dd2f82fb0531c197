/* Which sequences a target, a function or a name on the command line asks for. */
#include "sim/lower/lower.h"

struct lowering lowering_for(const struct target *target, const struct function *function)
{
    struct descriptor descriptor = function ? function->descriptor : descriptor_default();
    struct lowering lowering = {.generation = memory_system_of(target)->generation, .target = target};
    if (lowering.generation >= GENERATION_GFX10)
        lowering.spans_cus = descriptor.field[DESCRIPTOR_WGP_MODE];
    else if (lowering.generation >= GENERATION_GFX90A)
        lowering.spans_cus = descriptor.field[DESCRIPTOR_TG_SPLIT];
    return lowering;
}

bool lowering_named(struct span name, struct lowering *lowering)
{
    static const char *const older[] = {"gfx6",   "gfx600", "gfx601", "gfx602", "gfx7",   "gfx700",
                                        "gfx701", "gfx702", "gfx703", "gfx704", "gfx705", "gfx8",
                                        "gfx801", "gfx802", "gfx803", "gfx805", "gfx810"};
    static const char *const families[][2] = {
        {"gfx9", "gfx900"}, {"gfx10", "gfx1030"}, {"gfx11", "gfx1100"}, {"gfx12", "gfx1201"}};
    for (size_t i = 0; i < G_N_ELEMENTS(older); i++)
        if (span_is(name, older[i])) {
            *lowering = (struct lowering){
                .generation = g_str_has_prefix(older[i], "gfx6") ? GENERATION_GFX6 : GENERATION_GFX7,
                .target = target_find(span_of("gfx900")),
            };
            return true;
        }
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        if (span_is(name, families[i][0]))
            name = span_of(families[i][1]);
    const struct target *target = target_find(name);
    if (target)
        *lowering = lowering_for(target, NULL);
    return target != NULL;
}
