#include "sim/run/figures.h"

#include "base/input_bytes.h"
#include "base/json.h"
#include "base/suggest.h"

#include <stddef.h>

enum { PRESET_COUNT = 3, FIGURE_COLUMNS = 2, MAX_MACHINE_FILE = MIB };

static const struct {
    const char *name, *target;
    enum generation generation;
} presets[PRESET_COUNT] = {{"rx9070xt", "gfx1201", GENERATION_GFX120X},
                           {"rx9060xt", "gfx1200", GENERATION_GFX120X},
                           {"gfx1250", "gfx1250", GENERATION_GFX125X}};

static const struct figure {
    const char *name;
    size_t offset;
    uint32_t least, most, preset[FIGURE_COLUMNS];
} figures[] = {
#define X(figure, least, most, large, small) \
    {#figure, offsetof(struct machine, figure), least, most, {large, small}},
    MACHINE_FIGURE_LIST(X)
#undef X
};

static uint32_t *figure_in(struct machine *machine, const struct figure *figure)
{
    return (uint32_t *)((char *)machine + figure->offset);
}

static struct machine preset(unsigned index)
{
    struct machine machine = {.system = &memory_systems[presets[index].generation]};
    g_strlcpy(machine.name, presets[index].name, sizeof machine.name);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        *figure_in(&machine, &figures[i]) = figures[i].preset[index % FIGURE_COLUMNS];
    if (machine_is_guessed(&machine)) {
        /* The rest are the RX 9070 XT's, for want of any. */
        machine.lds_bytes = MAX_WORKGROUP_LDS_OF_ANY;
        machine.wgps_per_array = 8; /* So that the largest cluster fits in an engine. */
        machine.lds_banks = 64;
        machine.gl0_bytes = 64 * KIB;
        machine.vgprs_per_simd = 1024;
        machine.vgpr_granule = 16;
    }
    return machine;
}

struct machine machine_for_target(const struct target *target)
{
    for (unsigned i = 0; i < PRESET_COUNT; i++)
        if (g_str_equal(presets[i].target, target->name) ||
            (presets[i].generation == GENERATION_GFX125X && target->family == FAMILY_GFX125X))
            return preset(i);
    return preset(0);
}

static bool load_preset(const char *name, struct machine *machine)
{
    for (unsigned i = 0; i < PRESET_COUNT; i++)
        if (span_is(span_of(name), presets[i].name) || span_is(span_of(name), presets[i].target)) {
            *machine = preset(i);
            return true;
        }
    return false;
}

static void set_figure(const char *path, const cJSON *item, struct machine *machine,
                       struct problems *problems)
{
    struct suggestion suggestion = suggestion_for(span_of(item->string));
    for (const struct figure *figure = figures; figure < figures + G_N_ELEMENTS(figures); figure++) {
        if (!g_str_equal(figure->name, item->string)) {
            suggestion_consider(&suggestion, span_of(figure->name));
            continue;
        }
        double value = cJSON_GetNumberValue(item);
        if (!(value >= figure->least && value <= figure->most) || value != (uint32_t)value)
            problems_add(problems, path, "\"%s\" must be a whole number from %u to %u", figure->name,
                         figure->least, figure->most);
        else if (g_str_has_suffix(figure->name, "_line_bytes") && __builtin_popcount((uint32_t)value) != 1)
            problems_add(problems, path, "\"%s\" must be a power of two", figure->name);
        else
            *figure_in(machine, figure) = (uint32_t)value;
        return;
    }
    g_autofree char *hint = suggestion_phrase(&suggestion);
    g_autofree char *name = text_printable(span_of(item->string));
    problems_add(problems, path, "a machine has no figure \"%s\"%s", name, hint);
}

static void set_name(struct machine *machine, const char *name)
{
    g_autofree char *printable = text_printable((struct span){name, strnlen(name, sizeof machine->name / 3)});
    g_strlcpy(machine->name, printable, sizeof machine->name);
}

static void read_object(const char *path, const cJSON *root, struct machine *machine,
                        struct problems *problems)
{
    const cJSON *version = json_member(root, "version");
    if (version && cJSON_GetNumberValue(version) != MACHINE_FORMAT_VERSION) {
        problems_add(problems, path, "this wavesim reads machine files of version %d",
                     MACHINE_FORMAT_VERSION);
        return;
    }
    const cJSON *base = json_member(root, "base");
    if (base && !(cJSON_IsString(base) && load_preset(base->valuestring, machine)))
        problems_add(problems, path, "\"base\" must be \"%s\", \"%s\" or \"%s\"", presets[0].name,
                     presets[1].name, presets[2].name);

    const cJSON *name = json_member(root, "name");
    if (name && !cJSON_IsString(name))
        problems_add(problems, path, "\"name\" must be a string");
    g_autofree char *file_name = g_path_get_basename(path);
    set_name(machine, cJSON_IsString(name) ? name->valuestring : file_name);

    for (const cJSON *item = root->child; item && !problems_full(problems); item = item->next)
        if (item != version && item != base && item != name)
            set_figure(path, item, machine, problems);
}

bool machine_parse(const char *path, GBytes *bytes, struct machine *machine, struct problems *problems)
{
    if (g_bytes_get_size(bytes) == 0 || g_bytes_get_size(bytes) > MAX_MACHINE_FILE) {
        problems_add(problems, path, "this is not a machine file; `wavesim run --print-machine` prints one");
        return false;
    }
    cJSON *root = json_parse_file(path, bytes, problems);
    if (!root)
        return false;
    unsigned problems_before = problems->count;
    if (!cJSON_IsObject(root))
        problems_add(problems, path, "a machine file holds one JSON object");
    else
        read_object(path, root, machine, problems);
    cJSON_Delete(root);
    return problems->count == problems_before;
}

bool machine_load(const char *name, struct machine *machine, struct problems *problems)
{
    if (load_preset(name, machine))
        return true;
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = file_read(name, &error);
    if (bytes)
        return machine_parse(name, bytes, machine, problems);
    problems_add(problems, name, "%s; the preset machines are %s, %s and %s", error->message, presets[0].name,
                 presets[1].name, presets[2].name);
    return false;
}

char *machine_to_json(const struct machine *machine)
{
    struct machine copy = *machine;
    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "version", MACHINE_FORMAT_VERSION);
    cJSON_AddStringToObject(root, "name", machine->name);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        cJSON_AddNumberToObject(root, figures[i].name, *figure_in(&copy, &figures[i]));
    char *text = cJSON_Print(root);
    cJSON_Delete(root);
    return text;
}
