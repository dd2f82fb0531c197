#include "isa/reading.h"

bool reading_fail(const struct reading *reading, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (reading->member)
        problems_add(reading->problems, reading->path, "in %s: %s", reading->member, message);
    else
        problems_add(reading->problems, reading->path, "%s", message);
    return false;
}

struct program *reading_new_program(const struct reading *reading, const struct target *target)
{
    const struct target *named = target ? target : reading->options->target;
    struct program *program = program_new(reading->path, named ? named : target_default());
    program->target_assumed = !named;
    if (reading->member)
        program->member = arena_string(&program->arena, reading->member, strlen(reading->member));
    return program;
}

bool reading_assumes_wave64(const struct reading *reading, const struct target *target)
{
    return target->family == FAMILY_GFX9 || (reading->options->wave64 && target->family != FAMILY_GFX125X);
}
