#include "sim/lower/text.h"

void sequence_lines(const struct lowering *lowering, const struct sequence *sequence, const char *access,
                    GPtrArray *lines)
{
    for (const struct sequence_step *step = sequence->steps; step < sequence->steps + sequence->count;
         step++) {
        if (step->kind != SEQUENCE_WAIT) {
            g_ptr_array_add(lines,
                            g_strconcat(step->kind == SEQUENCE_ACCESS ? access : "", step->text, NULL));
            continue;
        }
        struct wait wait = sequence_step_wait(step);
        g_autofree char **waits = wait_instructions(lowering->target, &wait);
        for (char **line = waits; *line; line++)
            g_ptr_array_add(lines, *line);
    }
}

/* By enum source_kind. GFX11 renamed them all. */
static const char *const vector_names[2][4] = {
    {"load_dword", "store_dword", "atomic_add", "atomic_cmpswap"},
    {"load_b32", "store_b32", "atomic_add_u32", "atomic_cmpswap_b32"},
};
static const char *const lds_names[2][4] = {
    {"read", "write", "add", "cmpst"},
    {"load", "store", "add", "cmpstore"},
};

static char *lds_example(bool renamed, const struct source_access *access, bool returns)
{
    static const char *const data[] = {"", ", v2", ", v2", ", v2, v3"};
    return g_strdup_printf("ds_%s%s_%c32 %sv0%s", lds_names[renamed][access->kind],
                           returns && access->kind != LOWER_LOAD ? "_rtn" : "",
                           access->kind == LOWER_RMW ? 'u' : 'b', returns ? "v4, " : "", data[access->kind]);
}

char *access_example(const struct lowering *lowering, const struct source_access *access)
{
    enum generation generation = lowering->generation;
    bool renamed = generation >= GENERATION_GFX11;
    bool returns = source_access_returns(access);
    if (access->spaces == ADDRESS_SPACE_LDS)
        return lds_example(renamed, access, returns);

    const char *name = vector_names[renamed][access->kind];
    const char *data = access->kind == LOWER_COMPARE_SWAP ? "v[2:3]" : "v2";
    bool is_scratch = access->spaces == ADDRESS_SPACE_SCRATCH;
    if (is_scratch ? !renamed && generation != GENERATION_GFX942 : generation == GENERATION_GFX6)
        return g_strdup_printf("buffer_%s %s, %s", name, data,
                               is_scratch ? "v0, s[0:3], 0 offen" : "v[0:1], s[0:3], 0 addr64");

    bool is_flat = access->spaces == ADDRESS_SPACES_FLAT || generation == GENERATION_GFX7;
    const char *unit = is_scratch ? "scratch" : is_flat ? "flat" : "global";
    bool has_data = access->kind != LOWER_LOAD;
    return g_strdup_printf("%s_%s %s%s%s%s%s", unit, name, returns ? "v4, " : "",
                           is_scratch ? "v0" : "v[0:1]", has_data ? ", " : "", has_data ? data : "",
                           is_flat ? "" : ", off");
}
