#include "isa/disassembly/disassembler.h"

#include "base/bytes.h"
#include "isa/disassembly/cache.h"
#include "isa/disassembly/unused_bits.h"
#include "isa/llvm/crash_guard.h"

struct disassembler {
    const struct llvm *llvm;
    void *contexts[2]; /* By wave64; made on first use. */
    sigset_t mask;
    struct disassembly_cache *cache; /* NULL if no shortcut is taken. */
    struct disassembly_cache *own_cache;

    struct machine_code job; /* Its size is what LLVM is offered, and then what it took. */
    bool crashed;
    char printed[LONGEST_DISASSEMBLY], text[LONGEST_DISASSEMBLY];
};

static void create_context(void *argument)
{
    struct disassembler *disassembler = argument;
    const struct machine_code *job = &disassembler->job;
    /* Without real-true16, LLVM cannot decode the high halves of registers in VOP1 and VOP2. */
    char features[64];
    g_snprintf(features, sizeof features, "+wavefrontsize%d%s", job->wave64 ? 64 : 32,
               job->target->family >= FAMILY_GFX11 ? ",+real-true16" : "");
    disassembler->contexts[job->wave64] = disassembler->llvm->create_disassembler(
        LLVM_TRIPLE, llvm_processor_for(disassembler->llvm, job->target)->name, features, NULL, 0, NULL,
        NULL);
}

struct disassembler *disassembler_new(const struct llvm *llvm, const struct target *target, bool wave64,
                                      const struct input_options *options)
{
    struct disassembler *disassembler = g_new(struct disassembler, 1);
    *disassembler = (struct disassembler){llvm, .job = {target, wave64}};
    if (!options->takes_long_way)
        disassembler->cache =
            options->cache ? options->cache : (disassembler->own_cache = disassembly_cache_new());
    crash_guard_hold(&disassembler->mask);
    if (!crash_guard_run(create_context, disassembler) || !disassembler->contexts[wave64])
        g_clear_pointer(&disassembler, disassembler_free);
    return disassembler;
}

void disassembler_free(struct disassembler *disassembler)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(disassembler->contexts); i++)
        if (disassembler->contexts[i])
            disassembler->llvm->dispose_disassembler(disassembler->contexts[i]);
    crash_guard_release(&disassembler->mask);
    disassembly_cache_free(disassembler->own_cache);
    g_free(disassembler);
}

static void call_llvm(void *argument)
{
    struct disassembler *disassembler = argument;
    struct machine_code *job = &disassembler->job;
    if (!disassembler->contexts[job->wave64])
        create_context(disassembler);
    job->size = disassembler->llvm->disassemble(disassembler->contexts[job->wave64], job->bytes, job->size, 0,
                                                disassembler->printed, sizeof disassembler->printed);
}

/* LLVM searches its tables from the longest encodings down, and leaves out those for which it has too few
 * bytes. Before gfx1250, the formats of one word have at most one more, and VOP3 has a third only if an
 * operand stands for it. */
static size_t longest_size_of(const struct machine_code *code)
{
    enum { LONG_FORMATS = 0x3, VOP3 = 0x35, SOURCE_BITS = 9, FIRST_ESCAPE = 0xe9, LAST_ESCAPE = 0xff };
    const size_t pair = (size_t)2 * WORD_SIZE;
    if (code->size < pair || code->target->family == FAMILY_GFX125X)
        return LONGEST_ENCODING;
    uint32_t word = little_endian(code->bytes, WORD_SIZE),
             sources = little_endian(code->bytes + WORD_SIZE, WORD_SIZE);
    bool is_pair = word >> 26 == VOP3 && (uint8_t)word != LAST_ESCAPE;
    for (int i = 0; i < 3; i++, sources >>= SOURCE_BITS)
        is_pair &= sources % (1 << SOURCE_BITS) - FIRST_ESCAPE > LAST_ESCAPE - FIRST_ESCAPE;
    return is_pair || word >> 30 != LONG_FORMATS ? pair : LONGEST_ENCODING;
}

/* LLVM prints an inline float in a 16-bit integer operand as the bits of an f16, as it would print a literal,
 * but the hardware supplies other bits for it. A literal is the last word of its instruction. */
static void respell_inline_floats(char text[LONGEST_DISASSEMBLY], const struct machine_code *code)
{
    static const struct {
        uint16_t bits;
        const char *printed, *meant;
    } floats[] = {
        {0x3800, " 0x3800", " 0.5"},  {0xb800, " 0xb800", " -0.5"}, {0x3c00, " 0x3c00", " 1.0"},
        {0xbc00, " 0xbc00", " -1.0"}, {0x4000, " 0x4000", " 2.0"},  {0xc000, " 0xc000", " -2.0"},
        {0x4400, " 0x4400", " 4.0"},  {0xc400, " 0xc400", " -4.0"}, {0x3118, " 0x3118", " 0.15915494"},
    };
    if (code->target->family < FAMILY_GFX120X || text[0] != 'v' || !strstr(text, "16") ||
        !strstr(text, " 0x"))
        return;
    uint16_t last = little_endian(code->bytes + code->size - WORD_SIZE, sizeof last);
    bool has_room = code->size > (code->bytes[WORD_SIZE - 1] >> 7 ? 2 : 1) * (size_t)WORD_SIZE;
    for (size_t i = 0; i < G_N_ELEMENTS(floats); i++) {
        for (char *at = text; (at = strstr(at, floats[i].printed)); at++) {
            const char *rest = at + strlen(floats[i].printed);
            if (g_ascii_isxdigit(*rest) || (has_room && last == floats[i].bits))
                continue;
            g_autofree char *respelt = g_strconcat(floats[i].meant, rest, NULL);
            g_strlcpy(at, respelt, text + LONGEST_DISASSEMBLY - at);
        }
    }
}

/* When the DPP or SDWA word that a source announces is invalid, LLVM may take the first word alone. Known
 * encodings are found by their words, so none may be the start of another. */
static bool lacks_extension(const struct machine_code *code)
{
    enum { SOURCE_MASK = 0x1ff, DPP8 = 0xe9, DPP8_FI = 0xea, SDWA = 0xf9, DPP16 = 0xfa };
    uint32_t word = little_endian(code->bytes, WORD_SIZE), source = word & SOURCE_MASK;
    return code->size == WORD_SIZE && !(word >> 31) &&
           (source == DPP8 || source == DPP8_FI || source == SDWA || source == DPP16);
}

static const char *ask_llvm(void *context, struct machine_code *code)
{
    struct disassembler *disassembler = context;
    disassembler->job = *code;
    if (disassembler->cache)
        disassembler->job.size = MIN(code->size, longest_size_of(code));
    disassembler->crashed = !crash_guard_run(call_llvm, disassembler);
    if (disassembler->crashed)
        g_clear_pointer(&disassembler->contexts[code->wave64], disassembler->llvm->dispose_disassembler);
    if (disassembler->crashed || disassembler->job.size == 0 || disassembler->job.size > code->size ||
        lacks_extension(&disassembler->job))
        return NULL;
    code->size = disassembler->job.size;
    return g_strchug(disassembler->printed);
}

const char *disassembler_run(struct disassembler *disassembler, struct machine_code *code, bool *crashed)
{
    uint8_t bytes[LONGEST_ENCODING];
    struct machine_code normal = {code->target, code->wave64, bytes, MIN(code->size, sizeof bytes)};
    memcpy(bytes, code->bytes, normal.size);
    unused_bits_normalise(code->target, bytes, normal.size);
    bool is_decoded =
        disassembler->cache
            ? disassembly_cache_get(disassembler->cache, &normal, ask_llvm, disassembler, disassembler->text)
            : ask_llvm(disassembler, &normal) &&
                  g_strlcpy(disassembler->text, disassembler->printed, sizeof disassembler->text);
    *crashed = !is_decoded && disassembler->crashed;
    if (!is_decoded)
        return NULL;
    code->size = normal.size;
    respell_inline_floats(disassembler->text, code);
    return disassembler->text;
}
