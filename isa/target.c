#include "isa/target.h"

#include "base/suggest.h"

enum {
    CDNA1 = TARGET_AGPRS | TARGET_SRAM_ECC,
    CDNA2 = CDNA1 | TARGET_GFX90A,
    CDNA3 = CDNA2 | TARGET_GFX942,
};

/* scripts/opcodes/generate.py reads these rows: rerun it after changing their number or order. */
const struct target targets[] = {
    {"gfx900", FAMILY_GFX9, 0, 0x2c},
    {"gfx902", FAMILY_GFX9, 0, 0x2d},
    {"gfx904", FAMILY_GFX9, 0, 0x2e},
    {"gfx906", FAMILY_GFX9, TARGET_SRAM_ECC, 0x2f},
    {"gfx908", FAMILY_GFX9, CDNA1, 0x30},
    {"gfx909", FAMILY_GFX9, 0, 0x31},
    {"gfx90a", FAMILY_GFX9, CDNA2, 0x3f},
    {"gfx90c", FAMILY_GFX9, 0, 0x32},
    {"gfx942", FAMILY_GFX9, CDNA3, 0x4c},
    {"gfx950", FAMILY_GFX9, CDNA3 | TARGET_GFX950, 0x4f},
    {"gfx9-generic", FAMILY_GFX9, 0, 0x51},
    {"gfx9-4-generic", FAMILY_GFX9, CDNA3, 0x5f},
    {"gfx1010", FAMILY_GFX10_1, 0, 0x33},
    {"gfx1011", FAMILY_GFX10_1, 0, 0x34},
    {"gfx1012", FAMILY_GFX10_1, 0, 0x35},
    {"gfx1013", FAMILY_GFX10_1, 0, 0x42},
    {"gfx10-1-generic", FAMILY_GFX10_1, 0, 0x52},
    {"gfx1030", FAMILY_GFX10_3, 0, 0x36},
    {"gfx1031", FAMILY_GFX10_3, 0, 0x37},
    {"gfx1032", FAMILY_GFX10_3, 0, 0x38},
    {"gfx1033", FAMILY_GFX10_3, 0, 0x39},
    {"gfx1034", FAMILY_GFX10_3, 0, 0x3e},
    {"gfx1035", FAMILY_GFX10_3, 0, 0x3d},
    {"gfx1036", FAMILY_GFX10_3, 0, 0x45},
    {"gfx10-3-generic", FAMILY_GFX10_3, 0, 0x53},
    {"gfx1100", FAMILY_GFX11, TARGET_TRANS_USE_HAZARD, 0x41},
    {"gfx1101", FAMILY_GFX11, TARGET_TRANS_USE_HAZARD, 0x46},
    {"gfx1102", FAMILY_GFX11, TARGET_TRANS_USE_HAZARD, 0x47},
    {"gfx1103", FAMILY_GFX11, TARGET_TRANS_USE_HAZARD, 0x44},
    {"gfx1150", FAMILY_GFX11, TARGET_POINT_SAMPLE, 0x43},
    {"gfx1151", FAMILY_GFX11, TARGET_POINT_SAMPLE, 0x4a},
    {"gfx1152", FAMILY_GFX11, TARGET_POINT_SAMPLE, 0x55},
    {"gfx1153", FAMILY_GFX11, 0, 0x58},
    {"gfx1154", FAMILY_GFX11, 0, 0x57},
    {"gfx11-generic", FAMILY_GFX11, TARGET_TRANS_USE_HAZARD, 0x54},
    {"gfx1170", FAMILY_GFX11, TARGET_GFX117X, 0x5d},
    {"gfx1171", FAMILY_GFX11, TARGET_GFX117X, 0x5e},
    {"gfx1172", FAMILY_GFX11, TARGET_GFX117X, 0x5c},
    {"gfx11-7-generic", FAMILY_GFX11, TARGET_GFX117X, 0x62},
    {"gfx1200", FAMILY_GFX120X, 0, 0x48},
    {"gfx1201", FAMILY_GFX120X, 0, 0x4e},
    {"gfx12-generic", FAMILY_GFX120X, 0, 0x59},
    {"gfx1250", FAMILY_GFX125X, TARGET_SRAM_ECC | TARGET_MODE_SETS_BANKS, 0x49},
    {"gfx1251", FAMILY_GFX125X, TARGET_SRAM_ECC | TARGET_SLOW_WMMA, 0x5a},
    {"gfx12-5-generic", FAMILY_GFX125X, TARGET_SRAM_ECC | TARGET_SLOW_WMMA | TARGET_MODE_SETS_BANKS, 0x5b},
};

const unsigned target_count = G_N_ELEMENTS(targets);

/* Early names of a processor, which LLVM has dropped and older files still carry. */
static const struct {
    const char *name, *successor;
    uint8_t elf_machine;
} retired[] = {{"gfx940", "gfx942", 0x40}, {"gfx941", "gfx942", 0x4b}};

/* Processors that libraries have code for, and that wavesim can only name. */
static const char *const foreign[] = {
    [0x20] = "gfx600", [0x21] = "gfx601", [0x3a] = "gfx602",  [0x22] = "gfx700",
    [0x23] = "gfx701", [0x24] = "gfx702", [0x25] = "gfx703",  [0x26] = "gfx704",
    [0x3b] = "gfx705", [0x28] = "gfx801", [0x29] = "gfx802",  [0x2a] = "gfx803",
    [0x3c] = "gfx805", [0x2b] = "gfx810", [0x50] = "gfx1310", [0x63] = "gfx13-generic",
};

struct span target_processor(struct span name)
{
    name = span_trim(name);
    const char *start = name.start, *end = span_end(name);
    while (start < end && !span_starts_with(span_between(start, end), "gfx"))
        start++;
    const char *stop = start = start < end ? start : name.start;
    while (stop < end && *stop != ':' && *stop != '+')
        stop++;
    return span_between(start, stop);
}

const struct target *target_find(struct span name)
{
    struct span processor = target_processor(name);
    for (size_t i = 0; i < G_N_ELEMENTS(retired); i++)
        if (span_is(processor, retired[i].name))
            processor = span_of(retired[i].successor);
    for (unsigned i = 0; i < target_count; i++)
        if (span_is(processor, targets[i].name))
            return &targets[i];
    return NULL;
}

enum xnack target_xnack(struct span name)
{
    if (span_find(name, "xnack-"))
        return XNACK_OFF;
    return span_find(name, "xnack") ? XNACK_ON : XNACK_ANY;
}

const struct target *target_by_elf_machine(unsigned machine)
{
    for (size_t i = 0; i < G_N_ELEMENTS(retired); i++)
        if (retired[i].elf_machine == machine)
            return target_find(span_of(retired[i].successor));
    for (unsigned i = 0; i < target_count; i++)
        if (targets[i].elf_machine == machine)
            return &targets[i];
    return NULL;
}

const char *target_name_of_elf_machine(unsigned machine)
{
    const struct target *target = target_by_elf_machine(machine);
    return target ? target->name : machine < G_N_ELEMENTS(foreign) ? foreign[machine] : NULL;
}

bool target_runs_on(const struct target *built_for, const struct target *processor)
{
    const unsigned kind = TARGET_AGPRS | TARGET_GFX942 | TARGET_GFX117X;
    return built_for == processor ||
           (target_is_generic(built_for) && built_for->family == processor->family &&
            (built_for->features & kind) == (processor->features & kind));
}

const struct target *target_default(void)
{
    return target_find(span_of("gfx1201"));
}

char *target_complaint(struct span name)
{
    struct suggestion suggestion = suggestion_for(target_processor(name));
    for (unsigned i = 0; i < target_count; i++)
        suggestion_consider(&suggestion, span_of(targets[i].name));
    g_autofree char *hint = suggestion_phrase(&suggestion);
    return g_strdup_printf("unknown target '%.*s' (wavesim knows gfx900 to gfx1251)%s",
                           SPAN_ARGS(suggestion.typed), hint);
}
