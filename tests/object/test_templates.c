/* The disassembler's shortcuts, held against LLVM alone. */
#include "base/bytes.h"
#include "isa/disassembly/disassembler.h"
#include "isa/disassembly/template.h"
#include "tests/object/llvm_leaks.h"
#include "tests/support/unit.h"

enum { SAMPLES = 1000, VARIANTS = 40, WORDS = LONGEST_ENCODING / WORD_SIZE };

static const char *const target_names[] = {"gfx900",  "gfx90a",  "gfx950", "gfx1030",
                                           "gfx1100", "gfx1201", "gfx1250"};

static uint32_t pick(GRand *random, const uint32_t *values, size_t count)
{
    return values[g_rand_int_range(random, 0, (int)count)];
}

/* Unused fields must be zero, so most valid words have few bits set. */
static void make_sample(GRand *random, uint8_t *bytes)
{
    static const uint32_t formats[] = {0x00, 0x20, 0x40, 0x60, 0x7c, 0x7e, 0x80, 0x90, 0xb0, 0xbe,
                                       0xbf, 0xc0, 0xc4, 0xc8, 0xcc, 0xd0, 0xd1, 0xd3, 0xd4, 0xd5,
                                       0xd6, 0xd7, 0xd8, 0xdc, 0xe0, 0xe8, 0xec, 0xee, 0xf4};
    for (size_t i = 0; i < WORDS; i++) {
        uint32_t word = g_rand_int(random);
        for (unsigned byte = 0; byte < WORD_SIZE; byte++)
            word &= g_rand_int_range(random, 0, 3) ? UINT32_MAX : ~(0xffU << 8 * byte);
        if (i == 0)
            word = (word & 0x01ffffff) | pick(random, formats, G_N_ELEMENTS(formats)) << 24;
        if (g_rand_int_range(random, 0, 8) == 0)
            word = (word & ~0x1ffU) | 0xff; /* A literal follows. */
        little_endian_store(bytes + i * WORD_SIZE, WORD_SIZE, word);
    }
}

static uint32_t value_for(GRand *random, const struct pattern_field *field)
{
    static const uint32_t constants[] = {
        64,         65,         0x3118,     0x3800,     0x3c00,     0x3f80,     0xc400,
        0xfff0,     0xffff,     0x13c00,    0x3c003c00, 0x3e22f983, 0x3f800000, 0x3ff00000,
        0xc0800000, 0x3fc45f30, 0xbf000000, 0xc0100000, 0x80000000, 0x40003c00, 0xfffffff0};
    uint64_t count = (uint64_t)field->most - field->least + 1;
    uint32_t near = g_rand_int_range(random, 0, 8) % count;
    switch (g_rand_int_range(random, 0, 6)) {
    case 0:
        return field->least + near;
    case 1:
        return field->most - near;
    case 2:
        return field->bit % 32 == 0 && field->least > 64 && (field->most > 0xffffff || field->most == 0x2fff)
                   ? pick(random, constants, G_N_ELEMENTS(constants))
                   : field->value;
    case 3:
        return field->value;
    default:
        return field->least + g_rand_int(random) % count;
    }
}

static void compare(struct disassembler *quick, struct disassembler *plain, struct machine_code code)
{
    bool crashed;
    struct machine_code other = code;
    const char *wanted = disassembler_run(plain, &code, &crashed),
               *found = disassembler_run(quick, &other, &crashed);
    if (g_strcmp0(wanted, found) != 0 || code.size != other.size)
        ck_abort_msg("%s: %016" G_GINT64_MODIFIER "x is `%s`, not `%s`", code.target->name,
                     little_endian(code.bytes, 8), wanted ? wanted : "", found ? found : "");
}

static const struct llvm *find_llvm(void)
{
    struct problems problems = {0};
    const struct llvm *llvm = llvm_load(&(struct reading){"", NULL, &(struct input_options){0}, &problems});
    problems_clear(&problems);
    return llvm;
}

LOOP_TEST(templates_say_what_llvm_says, G_N_ELEMENTS(target_names))
{
    const struct target *target = target_find(span_of(target_names[_i]));
    const struct llvm *llvm = find_llvm();
    bool wave64 = target->family == FAMILY_GFX9 || target->family == FAMILY_GFX11;
    struct disassembler *plain =
        llvm ? disassembler_new(llvm, target, wave64, &(struct input_options){.takes_long_way = true}) : NULL;
    if (!plain)
        return;
    struct disassembler *quick = disassembler_new(llvm, target, wave64, &(struct input_options){0});
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    for (unsigned samples = 0; samples < SAMPLES;) {
        uint8_t sample[LONGEST_ENCODING], variant[LONGEST_ENCODING];
        make_sample(random, sample);
        struct machine_code code = {target, wave64, sample, sizeof sample};
        struct encoding_pattern pattern;
        encoding_pattern_find(&code, &pattern);
        bool crashed;
        if (!pattern.field_count || !disassembler_run(plain, &code, &crashed))
            continue;
        samples++;
        for (unsigned i = 0; i < VARIANTS; i++) {
            memcpy(variant, sample, sizeof sample);
            for (const struct pattern_field *field = pattern.fields;
                 field < pattern.fields + pattern.field_count; field++)
                pattern_field_set(field, value_for(random, field), variant);
            compare(quick, plain, (struct machine_code){target, wave64, variant, sizeof variant});
        }
    }
    disassembler_free(quick);
    disassembler_free(plain);
}

/* Pairs of words that were once misread, in this order. */
TEST(odd_words_are_read_alike)
{
    static const uint64_t encodings[] = {0xffffffff7e0000fa, 0x4b00c5007e0000fa, 0x0000c1bdd40900ff};
    static const char *const names[] = {"gfx950", "gfx1030"};
    const struct llvm *llvm = find_llvm();
    for (size_t i = 0; llvm && i < G_N_ELEMENTS(names); i++) {
        const struct target *target = target_find(span_of(names[i]));
        struct disassembler *plain = disassembler_new(llvm, target, true,
                                                      &(struct input_options){.takes_long_way = true}),
                            *quick = disassembler_new(llvm, target, true, &(struct input_options){0});
        for (size_t k = 0; k < G_N_ELEMENTS(encodings); k++) {
            uint8_t bytes[LONGEST_ENCODING] = {0};
            little_endian_store(bytes, sizeof *encodings, encodings[k]);
            compare(quick, plain, (struct machine_code){target, true, bytes, sizeof bytes});
        }
        disassembler_free(quick);
        disassembler_free(plain);
    }
}
