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
    {"gfx11-generic", FAMILY_GFX11, TARGET_TRANS_USE_HAZARD, 0x54},
    {"gfx1200", FAMILY_GFX120X, 0, 0x48},
    {"gfx1201", FAMILY_GFX120X, 0, 0x4e},
    {"gfx12-generic", FAMILY_GFX120X, 0, 0x59},
    {"gfx1250", FAMILY_GFX125X, TARGET_SRAM_ECC, 0x49},
    {"gfx1251", FAMILY_GFX125X, TARGET_SRAM_ECC | TARGET_SLOW_WMMA, 0x5a},
};

const unsigned target_count = G_N_ELEMENTS(targets);

/* Early names of a processor, which LLVM has dropped and older files still carry. */
static const struct {
    const char *name, *successor;
    uint8_t elf_machine;
} retired[] = {{"gfx940", "gfx942", 0x40}, {"gfx941", "gfx942", 0x4b}};

/* What lies between the triple and the feature suffixes (":xnack-", or "+xnack" in old files). */
static struct span processor_of(struct span name)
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
    struct span processor = processor_of(name);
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
    if (g_strstr_len(name.start, (gssize)name.length, "xnack-"))
        return XNACK_OFF;
    return g_strstr_len(name.start, (gssize)name.length, "xnack") ? XNACK_ON : XNACK_ANY;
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

const struct target *target_default(void)
{
    return target_find(span_of("gfx1201"));
}

char *target_complaint(struct span name)
{
    struct suggestion suggestion = suggestion_for(processor_of(name));
    for (unsigned i = 0; i < target_count; i++)
        suggestion_consider(&suggestion, span_of(targets[i].name));
    g_autofree char *hint = suggestion_phrase(&suggestion);
    return g_strdup_printf("unknown target '%.*s' (wavesim knows gfx900 to gfx1251)%s",
                           SPAN_ARGS(suggestion.typed), hint);
}
