#include "sim/run/profile/words.h"

#include "traces/user_source.h"

const char *stall_name(const struct program *program, unsigned reason)
{
    static const char *const names[ACTIVITY_ISSUE] = {[STALL_BARRIER] = "barrier",
                                                      [STALL_DEPENDENCY] = "dependency",
                                                      [STALL_BUSY] = "busy",
                                                      [STALL_OTHER] = "branch"};
    return reason <= COUNTER_TENSOR ? counter_name(program->target, reason) : names[reason];
}

const char *waste_key(enum waste_kind kind)
{
    static const char *const keys[WASTE_KINDS] = {"uncoalesced", "lds-bank-conflict", "atomic-contention",
                                                  "vgpr-bank-conflict", "scratch"};
    return keys[kind];
}

const char *occupancy_limit_key(enum occupancy_limit limit)
{
    static const char *const keys[] = {"wave-slots", "vgprs", "lds", "barriers", "workgroup-size", "grid"};
    return keys[limit];
}

uint32_t statement_line(const struct program *program, uint32_t statement)
{
    uint32_t line = program->statements[statement].line;
    return line ? program_source_line(program, line).number : 0;
}

char *statement_text(const struct program *program, uint32_t statement)
{
    return text_printable(instruction_text(program->statements[statement].instruction));
}

char *source_name(const struct program *program, const char *file)
{
    g_autofree char *found = source_locate(file, program->path), *path = source_path_for_user(found);
    return text_printable(span_of(path));
}

void append_place(const struct program *program, uint32_t statement, GString *out)
{
    if (statement_line(program, statement))
        g_string_append_printf(out, "line %u", statement_line(program, statement));
    else
        g_string_append_printf(out, "+0x%x", program_offset_of(program, statement));
    struct origin origin = user_origin(program, statement);
    if (!origin.line)
        return;
    g_autofree char *base = g_path_get_basename(origin.file), *name = text_printable(span_of(base));
    g_string_append_printf(out, " (%s:%u)", name, origin.line);
}

void append_occupancy_limit(const struct profile *profile, GString *out)
{
    const struct launch_occupancy *occupancy = &profile->occupancy;
    unsigned wgps = machine_wgps(&profile->machine);
    g_string_append(out, "limited by ");
    switch (occupancy->limit) {
    case LIMITED_BY_WAVE_SLOTS:
        g_string_append(out, "wave slots");
        break;
    case LIMITED_BY_VGPRS:
    case LIMITED_BY_LDS:
        g_string_append_printf(out, "its %u %s (%u would give more)", occupancy->used,
                               occupancy->limit == LIMITED_BY_VGPRS ? "VGPRs" : "bytes of LDS",
                               occupancy->enough);
        break;
    case LIMITED_BY_BARRIERS:
        g_string_append(out, "barriers, as its workgroups are small");
        break;
    case LIMITED_BY_WORKGROUP_SIZE:
        g_string_append(out, "the size of its workgroups");
        break;
    case LIMITED_BY_GRID:
        g_string_append(out, "the size of the grid");
        if (occupancy->wgps < wgps)
            g_string_append_printf(out, ", which has work for %u of %u WGPs", occupancy->wgps, wgps);
    }
}
