#include "isa/reading.h"

#include "isa/selection.h"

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

void reading_omit(const struct reading *reading, enum omission_kind kind, const char *target,
                  unsigned kernels, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (reading->omissions)
        omissions_add(reading->omissions, (struct omission){kind, reading->path, target, reason, 1, kernels});
}

static char *processor_in(const char *target_id)
{
    struct span processor = target_processor(span_of(target_id));
    return g_strndup(processor.start, processor.length);
}

void reading_omit_unknown(const struct reading *reading, const char *target_id, unsigned kernels)
{
    g_autofree char *name = processor_in(target_id);
    reading_omit(reading, OMISSION_UNKNOWN_TARGET, name, kernels, "code for %s, an unknown target", name);
}

static bool is_excluded(const struct reading *reading, const char *target_id)
{
    g_autofree char *name = processor_in(target_id);
    return patterns_match(reading->options->excluded, name) ||
           patterns_match(reading->options->excluded, target_id);
}

bool reading_wants(const struct reading *reading, const char *target_id, bool in_container)
{
    const struct input_options *options = reading->options;
    const struct target *only[] = {in_container ? options->target : NULL, NULL};
    const struct target *const *wanted = options->targets ? options->targets : only;
    const struct target *target = target_find(span_of(target_id));
    bool is_wanted = !*wanted;
    for (; *wanted && target; wanted++)
        is_wanted |= target_runs_on(target, *wanted);
    return is_wanted && !is_excluded(reading, target_id);
}

bool reading_selects(const struct reading *reading, const char *target_id, bool in_container)
{
    if (reading_wants(reading, target_id, in_container))
        return true;
    g_autofree char *name = processor_in(target_id);
    reading_omit(reading, is_excluded(reading, target_id) ? OMISSION_EXCLUDED : OMISSION_OTHER_TARGET, name,
                 0, "code for %s", name);
    return false;
}

struct program *reading_new_program(const struct reading *reading, const struct target *target)
{
    const struct target *named = target ? target : reading->options->target;
    struct program *program = program_new(reading->path, named ? named : target_default());
    program->target_assumed = !named;
    if (reading->member)
        program->member = arena_strdup(&program->arena, reading->member);
    return program;
}

bool reading_assumes_wave64(const struct reading *reading, const struct target *target)
{
    return target->family == FAMILY_GFX9 || (reading->options->wave64 && target->family != FAMILY_GFX125X);
}
